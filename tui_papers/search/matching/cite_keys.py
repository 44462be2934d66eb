"""Find a paper by its citation key: the one that its source gives, ours, or one in the usual style."""

import re

from tantivy import Query as Match

from tui_papers.index.link_names import key_name
from tui_papers.index.matches import any_term, combine, starting, term
from tui_papers.index.reader import Index
from tui_papers.search.scope import Scope

_CITED = r"(?:\\[a-z]*cite[a-z]*\*?\{|\[?@)?(.*?)[]},;.]*"
_OURS = r"([a-z0-9]+-([0-9a-f]{4}|[0-9a-f]{8}))(?:-([0-9a-f]{6}))?"
_USUAL = r"([a-z]{2,})[_:]?((?:19|20)\d\d)[_:]?(?:[a-z]|([a-z][a-z0-9]+))?"
_MEMORABLE = r"[a-z]+\d{4}[a-z][a-z0-9]*"
_MOST_RIVALS = 200


def _key(typed: str) -> str:
    """Without what LaTeX or Pandoc put around it."""
    found = re.fullmatch(_CITED, typed.lower())
    return found[1] if found else typed


def papers_with(scope: Scope, typed: str) -> Match | None:
    index, key = scope.index, _key(typed)
    if any(map(str.isalnum, key)) and index.searcher.doc_freq("name", name := key_name(key)):
        return term("name", name)
    holders = scope.given_key(key) if re.fullmatch(_MEMORABLE, key) else []
    if holders and (given := [group.id for same in index.pair_up(holders)[1] for group in same]):
        return any_term("id", given)
    if not (ours := re.fullmatch(_OURS, key)):
        return None
    from tui_papers.writers.fields import citation_key  # Few queries look like this.

    # Our keys end in the start of a hash that is indexed anyway.
    hashes = [starting("key", f"t{ours[2]}"), starting("key", f"a{ours[2]}"), starting("id", ours[2])]
    papers = [index.group(hit.address).paper() for hit in index.best(combine(should=hashes), _MOST_RIVALS)]
    found = [p.id for p in papers if citation_key(p) == ours[1] and p.id.startswith(ours[3] or "")]
    return any_term("id", found) if found else None


def as_words(index: Index, typed: str) -> str:
    """`vaswani2017attention` as its three words, if that is an author; any other text as it is."""
    usual = re.fullmatch(_USUAL, _key(typed))
    if usual and index.searcher.doc_freq("author", usual[1]) and not index.frequency(usual[0]):
        return " ".join(filter(None, usual.groups()))
    return typed
