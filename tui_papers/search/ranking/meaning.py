"""Fill in the signal `embedding_cosine` for the few candidates that are best by their words."""

from tui_papers.core.paper import Record
from tui_papers.core.structs import replace
from tui_papers.search.hits import Hits
from tui_papers.search.planner import Plan
from tui_papers.search.ranking.candidates import FEW_MATCHES, Candidates, gather, rerank
from tui_papers.search.semantic.embeddings import MIN_COSINE, Embeddings


def with_cosines(plan: Plan, hits: Hits, candidates: Candidates, embeddings: Embeddings) -> Candidates:
    """The candidates with their cosines, and any papers that are related in meaning alone as close matches."""
    question, related = [Record(abstract=plan.question)], []
    if len(hits) < FEW_MATCHES and (related := embeddings.related(question, plan.view.index, plan.allowed)):
        candidates = gather(plan, hits, [hit.address for hit in related])
    best = {one.text.id for one in rerank(plan, candidates)[: embeddings.READ_DEPTH]}
    best.update(hit.id for hit in related)
    read = {paper: one for paper, one in candidates.found.items() if paper in best}
    # Among unrelated papers the cosine is noise, as it is for a few words picked from an abstract.
    gains = embeddings.gains(question, [one.text.record.original for one in read.values()], MIN_COSINE)
    scored = {
        paper: one._replace(other=one.other._replace(embedding_cosine=gain))
        for (paper, one), gain in zip(read.items(), gains, strict=True)
    }
    return replace(candidates, found=candidates.found | scored)
