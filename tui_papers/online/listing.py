"""Put an online search's papers into a small temporary index, and query it with the usual matching and ranking."""

import shutil
import tempfile
import weakref
from collections.abc import Iterable, Sequence
from pathlib import Path

from tantivy import DocAddress

from tui_papers.core.errors import PapersError, cause
from tui_papers.core.progress import ignore_progress
from tui_papers.core.structs import replace
from tui_papers.duplicates.merging import Group
from tui_papers.index.building.builder import building
from tui_papers.index.matches import any_term, combine
from tui_papers.index.reader import Index
from tui_papers.online.lookup import Lookup
from tui_papers.query.editing import without_terms
from tui_papers.query.syntax import Filter, Query, Term
from tui_papers.search import searcher
from tui_papers.search.context import SearchContext
from tui_papers.search.results import Results


def scratch_index(groups: Iterable[Group]) -> Index:
    """An index of these papers, in a temporary folder that is deleted with it."""
    try:
        folder = Path(tempfile.mkdtemp(prefix="tui-papers-online-"))
        try:
            with building(folder, ignore_progress, 0) as builder:
                builder.writer.replace(set(), list({group.id: group for group in groups}.values()))
            index = Index(folder)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
    except OSError as error:
        raise PapersError(f"cannot index the online results: {cause(error)}; free some space") from error
    weakref.finalize(index, shutil.rmtree, folder, ignore_errors=True)
    return index


def signature(term: Term) -> tuple[Filter | None, str]:
    """A term's filter and value, by which it is recognised in an edited query."""
    return term.name, term.value.casefold()


def local_text(query: Query, lookup: Lookup) -> str:
    """The part of the query that is applied on this machine."""
    if not lookup.is_exact:
        return query.text
    answered = set(map(signature, lookup.sent))
    return without_terms(query.text, lambda term: signature(term) in answered)


def sent_text(query: Query, lookup: Lookup) -> str:
    """The part of the query that the requests were made from."""
    sent = set(map(signature, lookup.sent))
    return without_terms(query.text, lambda term: signature(term) not in sent)


def answer_exact(context: SearchContext, query: Query, lookup: Lookup, service_ids: Sequence[str]) -> Results:
    """Answer a query whose sent terms named papers exactly, as a DOI does, by applying only its other terms.

    Unless those terms rank or sort the papers, they are listed in the order of `service_ids`.
    """
    local_query = context.parse(local_text(query, lookup))
    results = searcher.answer(context, local_query)
    is_ordered = local_query.order or any(
        term.name in (None, Filter.LIKE) and not term.negated for term in local_query
    )
    if not is_ordered:
        hits = [results.hits[row] for row in range(results.count)]
        results = replace(results, hits=_in_order(context.index, hits, service_ids))
    return replace(results, query=query)


def answer_by_words(
    context: SearchContext, query: Query, lookup: Lookup, service_ids: Sequence[str]
) -> Results:
    """Rank the papers as usual, and list those that only a service matched as near (partial) matches.

    Close matches must still pass the filters. `service_ids` has the ids of the services' papers, best first.
    """
    results = searcher.answer(context, query)
    if query.values(Filter.LIKE) or query.values(Filter.TOP):
        return results
    index, sent_words = context.index, {signature(term) for term in lookup.sent if not term.name}
    filters = context.parse(without_terms(query.text, lambda term: signature(term) in sent_words))
    service_only = combine(
        [any_term("id", service_ids), searcher.matching(context, filters)], without=[results.match]
    )
    passing = index.addresses(service_only)
    # Our own close matches come first, since they are ranked.
    order = dict.fromkeys([*index.ids(list(results.near)), *service_ids])
    near = _in_order(index, passing, order)
    return replace(
        results,
        near=near,
        hint="" if near and not results.count else results.hint,
        suggests_semantic_search=False,
    )


def _in_order(index: Index, addresses: list[DocAddress], ids: Iterable[str]) -> list[DocAddress]:
    """The addresses in the order of `ids`, followed by those whose ids are not listed."""
    ranks = {paper_id: rank for rank, paper_id in enumerate(ids)}
    with_ids = zip(index.ids(addresses), addresses, strict=True)
    return [address for _, address in sorted(with_ids, key=lambda pair: ranks.get(pair[0], len(ranks)))]
