"""Answer a query: plan it, run it on the index, and rank what it finds."""

from itertools import chain
from typing import TYPE_CHECKING

from tantivy import Query as Match

from tui_papers.core.errors import PapersError
from tui_papers.core.paper import Paper
from tui_papers.core.structs import replace
from tui_papers.index.matches import any_term, combine
from tui_papers.query.syntax import CITATION_FILTERS, Filter, Query, Term, parse
from tui_papers.search.advice import advice
from tui_papers.search.context import SearchContext
from tui_papers.search.hits import Hits, Ranked
from tui_papers.search.mark_orders import implied_order, sorted_by_marks
from tui_papers.search.matching import cite_keys
from tui_papers.search.planner import Plan, make_plan, title_names
from tui_papers.search.results import Results
from tui_papers.text import plain

if TYPE_CHECKING:
    from tui_papers.search.semantic.embeddings import Embeddings

# Among papers with equally many citation links, this many of the best keep their order by words.
_MAX_TIE_BREAK_RESULTS = 256


def answer(context: SearchContext, query: Query, embeddings: "Embeddings | None" = None) -> Results:
    """Run the query, by its words alone unless there are `embeddings`."""
    results = _answer(context, query, embeddings, _subquery_matches(context, query, embeddings))
    results.awaits_model = bool(embeddings and embeddings.lacked_vectors)
    return results


def matching(context: SearchContext, query: Query) -> Match:
    """The papers that pass the query's words and filters, without ranking them or applying `like:` and `top:`."""
    return make_plan(context, query, _subquery_matches(context, query, None)).match


def _subquery_matches(
    context: SearchContext, query: Query, embeddings: "Embeddings | None"
) -> dict[str, Match]:
    """The papers of each saved search within the query. The outer query decides whether dismissed ones show."""
    found: dict[str, Match] = {}
    for one in query.all_subqueries():
        if one.values(Filter.LIKE) or _top_terms(one):
            found[one.text] = _answer(context, one, embeddings, found).match
        else:
            found[one.text] = make_plan(context, one, found).with_dismissed
    return found


def _answer(
    context: SearchContext, query: Query, embeddings: "Embeddings | None", subqueries: dict[str, Match]
) -> Results:
    plan = make_plan(context, query, subqueries)
    if _top_terms(query):
        return _answer_top(plan, embeddings)
    if query.values(Filter.LIKE):
        results = _answer_like(plan, embeddings)
    elif plan.query_words:
        results = _answer_words(plan, Hits(plan.view.index, plan.shown, query.sort_field), embeddings)
    else:
        hits = Hits(plan.view.index, plan.shown, query.sort_field or (None if plan.is_ranked else "order"))
        results = Results(context, query, plan.shown, hits, view=plan.view)
    order = query.order or (None if plan.is_ranked or plan.query_words else implied_order(query))
    if order and not query.sort_field:
        results = replace(results, hits=sorted_by_marks(context, query, results.match, order))
    if any(one.name in CITATION_FILTERS for one in query):
        results = _with_citation_links(plan, results)
    hint = results.hint or advice(plan, results.count, subqueries)
    return replace(results, order=order, highlighter=plan.highlighter, hint=hint)


def _top_terms(query: Query) -> list[Term]:
    """The valid `top:` terms."""
    return [one for one in query if one.name == Filter.TOP and one.value.isdecimal() and not one.negated]


def _answer_top(plan: Plan, embeddings: "Embeddings | None") -> Results:
    """For `top:N`: the first N results of the query text before it, without those that the full query rules out."""
    context, query, index = plan.context, plan.query, plan.context.index
    top_terms = _top_terms(query)
    base_results = answer(context, context.parse(query.text[: top_terms[0].start]), embeddings)
    hits = [
        base_results.hits[position]
        for position in range(min(base_results.count, *(int(top.value[:9]) for top in top_terms)))
    ]
    match = combine([any_term("id", index.ids(hits)), plan.match])
    passing = set(index.ids(index.addresses(match)))
    hits = [address for address, paper in zip(hits, index.ids(hits), strict=True) if paper in passing]
    return replace(
        base_results, query=query, _match=match, view=None, hits=hits, near=(), highlighter=plan.highlighter
    )


def _answer_like(plan: Plan, embeddings: "Embeddings | None") -> Results:
    """For `like:`: the papers that pass the rest of the query, ranked by the recommender."""
    recommendation = plan.context.handlers.recommend(plan.context, plan.query, plan.match, embeddings)
    return Results(
        plan.context,
        plan.query,
        recommendation.match,
        recommendation.hits,
        corrections=plan.corrections(),
        hint=recommendation.hint,
        example=recommendation.example,
        reason=recommendation.reason,
        part_of=recommendation.part_of,
        manuscript=recommendation.manuscript,
    )


def _with_citation_links(plan: Plan, results: Results) -> Results:
    """For `references:` and `citing:`: sort the results by how many of the named papers each is linked with.

    Also attach the description of how much is known. A query with its own order keeps that order.
    """
    links, index, query = plan.context.handlers.links(plan.context, plan.query), plan.view.index, plan.query
    hint = results.hint or links.hint or ("" if results.count else links.advice)
    results = replace(results, links=links, hint=hint, example=results.example or links.example)
    results.reason = results.reason or links.reason
    if query.order or query.values(Filter.LIKE) or (plan.is_ranked and not links.reason):
        return results
    # Papers with equally many links stay in the order of their words' scores, or else of their lists.
    best = (
        [results.hits[row] for row in range(min(results.count, _MAX_TIE_BREAK_RESULTS))]
        if plan.is_ranked
        else []
    )
    ranks = {paper: rank for rank, paper in enumerate(dict.fromkeys([*index.ids(best), *links.counts]))}
    is_linked = any_term("id", links.counts)
    linked = index.addresses(combine([plan.shown, is_linked]))
    with_ids = zip(index.ids(linked), linked, strict=True)
    ordered = [
        address for _, address in sorted(with_ids, key=lambda hit: (-links.counts[hit[0]], ranks[hit[0]]))
    ]
    return replace(results, hits=Ranked(index, ordered, combine([plan.shown], without=[is_linked])))


def _answer_words(plan: Plan, hits: Hits, embeddings: "Embeddings | None") -> Results:
    """For a query with words: rerank the best hits, and add close matches, which have only some of the words."""
    # Imported late: a launch ranks nothing.
    from tui_papers.search.ranking.candidates import (
        FEW_MATCHES,
        MAX_NEAR,
        gather,
        raised_close_matches,
        rerank,
    )

    candidates = gather(plan, hits)
    if embeddings and candidates.wants_meaning:
        from tui_papers.search.ranking.meaning import with_cosines

        candidates = with_cosines(plan, hits, candidates, embeddings)
    ranked = rerank(plan, candidates)
    matches = [one.text.address for one in ranked if one.is_match]
    near = [one.text.address for one in ranked if not one.is_match]
    near = (near + [address for address in candidates.near if address not in near])[:MAX_NEAR]
    raised = raised_close_matches(plan, ranked)
    if len(hits) >= FEW_MATCHES:  # Nobody would look for close matches below so many.
        near = near[: len(raised)]
    if matches and not hits.order:
        hits.lead_with(matches)
    is_corrected = any(one.corrected for one in plan.expansions)
    leader = dict(raised).get(0)
    best = (leader or next(chain(hits, near), None)) if is_corrected else None
    return Results(
        plan.context,
        plan.query,
        plan.shown,
        hits,
        near,
        raised,
        corrections=plan.corrections(plan.context.caches.text(best) if best else None),
        view=plan.view,
        suggests_semantic_search=(
            candidates.wants_meaning
            and not embeddings
            and len(hits) < FEW_MATCHES
            and len(plan.ordinary.words) > 2
        ),
    )


def warm_up(context: SearchContext) -> None:
    """Load in advance what the first keystrokes of a search need: ranking, spelling correction and markup rendering."""
    answer(context, parse("mispel"))
    plain("<i>$x$</i>")


def find(context: SearchContext, prefix: str) -> Paper | None:
    """The paper with this id, id prefix, link, citation key or full title. Raises `PapersError` if several fit."""
    index = context.index
    found = index.with_id(prefix) or index.at_link(prefix)
    if not found and (keyed := cite_keys.papers_with(context, prefix)):
        found = index.addresses(keyed)[:5]
    if len(found) > 1:
        named = "; ".join(f"{paper.id} {plain(paper.title)}" for paper in map(context.paper, found))
        raise PapersError(f"the id {prefix} fits several papers ({named}); name one")
    if not found and len(found := index.addresses(any_term("name", title_names(prefix)))[:5]) > 1:
        raise PapersError(
            f"several papers have the title {prefix} ({', '.join(index.ids(found))}); name one by its id"
        )
    return context.paper(found[0]) if found else None
