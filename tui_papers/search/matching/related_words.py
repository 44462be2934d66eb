"""Find the words that a paper may have in place of a remembered one: its synonyms and derivations.

They never make a paper a match. They only help to choose and order the close matches, which lack some of the words.
"""

from typing import NamedTuple

from tui_papers.index.reader import Index
from tui_papers.index.tokens import stems
from tui_papers.search.matching.synonyms import synonyms
from tui_papers.search.matching.word_forms import inflections

_FORMS_PER_SYNONYM = 2  # the commonest inflections that are searched for
_SHORTEST_ROOT = 5  # letters that a word shares with its derivations
_MAX_DERIVATIONS = 4
# A related word is no evidence if more than this share of the papers have it, unless they are few.
_MAX_RELATED_SHARE, _FEW_PAPERS = 0.04, 10


class RelatedWords(NamedTuple):
    synonyms: frozenset[str]  # in all their inflections
    # (field, word) for the commonest of those, and for derivations such as `chemical` for `chemistry`
    searched: tuple[tuple[str, str], ...]


def related_words(index: Index, word: str) -> RelatedWords:
    """The collection's words that are related to this one, apart from its own inflections."""
    if not word.isalpha():
        return RelatedWords(frozenset(), ())
    [stem] = stems([word])
    every, searched = set[str](), list[str]()
    for synonym in synonyms(stem):
        counts = {synonym: index.frequency(synonym)} | inflections(index, synonym)
        forms = sorted(filter(counts.__getitem__, counts), key=lambda form: -counts[form])
        every.update(forms)
        searched += forms[:_FORMS_PER_SYNONYM]
    most_papers = max(_FEW_PAPERS, _MAX_RELATED_SHARE * len(index))
    terms = tuple(
        (field, form)
        for form in dict.fromkeys(searched + _derivations(index, word, stem))
        for field in ("title", "abstract")
        if 0 < index.searcher.doc_freq(field, form) <= most_papers
    )
    return RelatedWords(frozenset(every), terms)


def _derivations(index: Index, word: str, stem: str) -> list[str]:
    """The commonest title words that start like this one, and have another stem."""
    root = stem[: max(_SHORTEST_ROOT, len(stem) - 2)]
    if len(word) < _SHORTEST_ROOT or len(root) < _SHORTEST_ROOT - 1:
        return []
    found = [form for form, _ in index.searcher.terms_with_prefix("title", root, limit=2 * _MAX_DERIVATIONS)]
    return [form for form, other in zip(found, stems(found), strict=True) if other != stem][:_MAX_DERIVATIONS]
