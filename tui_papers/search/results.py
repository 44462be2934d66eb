"""The answer to a query: a lazy sequence that fetches only the papers asked for.

"Close matches" are papers that have only some of the query's words. They follow the full matches, except that a few
may be among the first. So whatever acts on all results must read `Results.matches`, and not the first `count` rows.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import cached_property, lru_cache
from itertools import islice, pairwise

from tantivy import DocAddress
from tantivy import Query as Match

from tui_papers.core.draft import DraftPart, Manuscript
from tui_papers.core.paper import Paper
from tui_papers.core.structs import EMPTY, Struct, replace
from tui_papers.index.hiding import IndexView
from tui_papers.index.matches import any_term, combine, term
from tui_papers.query.syntax import Order, Query
from tui_papers.search.context import SearchContext
from tui_papers.search.highlight import Highlighter
from tui_papers.search.hits import CitationLinks, Hits, Ranked, SortedHits


class Results(Struct):
    """The matches and close matches, in the order to show them. Each paper comes with the marks that it has now."""

    _context: SearchContext
    query: Query
    _match: Match  # to be run on `view.index`, if there is a view
    hits: Hits | Ranked | Sequence[DocAddress]
    near: Sequence[DocAddress] = ()
    raised: Sequence[tuple[int, DocAddress]] = ()  # those of `near` that come above some match, by row
    order: Order | None = None
    highlighter: Highlighter = Highlighter()
    corrections: Mapping[str, str] = EMPTY  # by mistyped word
    hint: str = ""  # for the user, on what may be wrong with the query
    suggests_semantic_search: bool = False  # Embeddings are off, and would likely help this query.
    awaits_model: bool = False  # The order may change once the embedding model has read the best papers.
    example: str = ""  # the title of the one paper that `like:`, `references:` or `citing:` names
    view: IndexView | None = None  # the index without the dismissed papers, if it was searched instead
    reason: Callable[[Paper], str] | None = None  # why a similar or recommended paper is here
    part_of: Callable[[Paper], DraftPart | None] | None = None  # the part of a draft that brought a paper
    manuscript: Callable[[], Manuscript | None] | None = None  # the draft that `like:file:` names
    links: CitationLinks | None = None  # for a query with `references:` or `citing:`
    is_pending: bool = False  # The query waits for the topics to be mined, and until then has no papers.

    _moved: Sequence[int] = ()  # the value of `_sources` that `led_by` chose

    @cached_property
    def _marked_paper(self) -> Callable[[int, int], Paper]:
        """A function from a position and the version of the marks to the paper."""
        context, hits, near = self._context, self.hits, self.near

        @lru_cache(512)  # Not on a method: that would make a cycle, and keep a replaced index alive.
        def paper(position: int) -> Paper:
            if position < len(hits):
                return context.paper(hits[position])
            return replace(context.paper(near[position - len(hits)]), near=True)

        @lru_cache(128)  # Drawing asks for each row several times.
        def marked_paper(position: int, marks_version: int) -> Paper:
            return context.with_mark(paper(position))

        return marked_paper

    @property
    def match(self) -> Match:
        """The matches as a query on the full index, for counting and filtering them."""
        return self.view.on_full_index(self._match) if self.view else self._match

    @property
    def count(self) -> int:
        """How many papers match; close matches are not counted."""
        return len(self.hits)

    @cached_property
    def _sources(self) -> Sequence[int]:
        """For each of the first rows, its position in `hits` followed by `near`. Later rows have their own."""
        rows = {self.count + self.near.index(at): row for row, at in self.raised if at in self.near}
        if self._moved or not rows:
            return self._moved
        sources = [position for position in range(max(rows)) if position not in rows]
        for position, row in rows.items():
            sources.insert(row, position)
        return sources

    @cached_property
    def raised_groups(self) -> int:
        """How many runs of close matches have a match below them."""
        return sum(above >= self.count > below for above, below in pairwise(self._sources))

    def _source(self, row: int) -> int:
        return self._sources[row] if row < len(self._sources) else row

    def is_near(self, row: int) -> bool:
        """Whether this row has a close match."""
        return self._source(row) >= self.count

    def near_before(self, row: int) -> int:
        """How many close matches have been moved above this row."""
        return sum(source >= self.count for source in self._sources[:row])

    def matches(self, limit: int | None = None) -> Iterator[Paper]:
        """The papers that match, in order and without the close matches."""
        return islice((self[row] for row in range(len(self)) if not self.is_near(row)), limit)

    def __len__(self) -> int:
        return self.count + len(self.near)

    def __getitem__(self, position: int) -> Paper:
        if not 0 <= position < len(self):
            raise IndexError(position)
        return self._marked_paper(self._source(position), self._context.marked.updates)

    def __iter__(self) -> Iterator[Paper]:
        return map(self.__getitem__, range(len(self)))

    def find(self, paper_id: str) -> int | None:
        """The paper's position in the results, or None. An id from before the paper gained a DOI works too."""
        position = self._position(paper_id)
        return self._sources.index(position) if position in self._sources else position

    def _position(self, paper_id: str) -> int | None:
        index = self._context.index
        for address in index.addresses(term("id", paper_id)) or index.once_known_as(paper_id):
            if address in self.near:
                return self.count + self.near.index(address)
            if isinstance(self.hits, SortedHits) and paper_id in self.hits.first_ids:
                return self.hits.first_ids.index(paper_id)
            if isinstance(self.hits, Hits):
                is_match = self._count_of(set(index.ids([address])))
                return self.hits.up_to(address).index(address) if is_match else None
            if isinstance(self.hits, Ranked):
                return self.hits.find(address)
            if address in self.hits:
                return self.hits.index(address)
        return None

    def continued(self, fresh: "Results", keep: int) -> "Results":
        """The first `keep` rows of these results, followed by the other papers of the fresh ones."""
        if isinstance(fresh.hits, Hits) or self._context is not fresh._context:
            return self
        hits = fresh.hits if isinstance(fresh.hits, Ranked) else Ranked(self._context.index, list(fresh.hits))
        return replace(
            fresh, hits=hits.after([self.hits[position] for position in range(min(keep, self.count))])
        )

    def led_by(self, rows: list[int]) -> "Results":
        """These results with the papers of the given rows moved to the top, in that order."""
        others = [row for row in range(max(*rows, len(self._sources))) if row not in rows]
        return replace(self, _moved=list(map(self._source, rows + others)))

    def with_marks_of(self, context: SearchContext) -> "Results":
        """The same papers in the same order, shown with the marks of another context on the same index."""
        return replace(self, _context=context)

    def has_more_than(self, other: "Results") -> bool:
        """Whether some of these matches are not among the other results."""
        more = combine([self.match], without=[other.match])
        return self._context is not other._context or self._context.index.count(more) > 0

    def is_from(self, context: SearchContext) -> bool:
        return self._context is context

    def count_read(self) -> int:
        """How many of the matches are marked as read."""
        marked = self._context.marked
        if self.query.text.strip():
            return self._count_of(marked["read"])
        # The empty query is shown at launch, so count without an index query, which is slow for many marks.
        return len(marked["read"]) - len(marked["read"] & marked["hidden"])

    def _count_of(self, paper_ids: Set[str]) -> int:
        """How many of these papers are among the matches."""
        index = self.view.index if self.view else self._context.index
        return index.count(combine([self._match, any_term("id", paper_ids)])) if paper_ids else 0
