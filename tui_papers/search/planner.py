"""Turn a parsed query into the index queries for its results and its close matches.

`analysis` handles the "ordinary" words, which are those outside phrases, filters, OR groups and exclusions. `clauses`
compiles the other terms, and `make_plan` combines the two. A result matches every term. A "close match" may lack some
ordinary words, and is listed after the results. The query arrives with its saved searches already expanded.
"""

from collections.abc import Callable, Mapping

from tantivy import Query as Match

from tui_papers.core.structs import Frozen
from tui_papers.index.hiding import IndexView
from tui_papers.index.link_names import digest
from tui_papers.index.matches import EVERYTHING, NOTHING, any_term, best_of, combine, const_score
from tui_papers.index.schema import verbatim_name
from tui_papers.index.tokens import words
from tui_papers.query.syntax import Filter, Query, Term
from tui_papers.search import clauses
from tui_papers.search.analysis import MAX_WORDS, Analysis, analyse
from tui_papers.search.clauses import Clause, Compiler
from tui_papers.search.context import SearchContext
from tui_papers.search.highlight import Highlighter
from tui_papers.search.matching import cite_keys
from tui_papers.search.matching.paper_text import PaperText
from tui_papers.search.matching.query_words import LOOKUP_WORDS, QueryWord
from tui_papers.search.matching.word_forms import Expansion
from tui_papers.text import plain

_PINNED_SCORE = 10_000.0  # more than words can score
_MAX_PHRASES_CHECKED = 8  # quoted phrases that are checked for being in no paper


class Plan(Frozen):
    """The index queries for one query, and what ranking and highlighting need to know about its words."""

    context: SearchContext
    query: Query
    ordinary: Analysis  # the ordinary words
    required: Clause  # all other terms
    pinned: set[str]  # the ids of the papers whose title or citation key is the entire query
    view: IndexView  # the index that `shown`, `near` and `allowed` are to be run on
    shown: Match  # the results
    near: Callable[[], Match | None]  # makes the query for the close matches, which may lack ordinary words
    allowed: Match  # the papers that pass the required terms, whatever their words
    with_dismissed: Match  # the results including dismissed papers, as a query on the complete index
    unknown_phrases: tuple[str, ...]  # quoted phrases that no paper has

    @property
    def match(self) -> Match:
        """The results, as a query on the complete index."""
        return self.view.on_full_index(self.shown)

    @property
    def query_words(self) -> list[QueryWord]:
        """Every word that the results are ranked by."""
        return [*self.ordinary.query_words, *self.required.query_words]

    @property
    def expansions(self) -> list[Expansion]:
        return [*self.ordinary.expansions, *self.required.expansions]

    @property
    def length(self) -> int:
        """The number of words, for choosing the ranking's weights. A coined name counts as one."""
        return 1 if self.ordinary.is_coined else len(self.query_words)

    @property
    def is_ranked(self) -> bool:
        """Whether the query has text to rank by, and not filters alone."""
        return bool(self.query_words or self.required.phrases or self.required.note_words)

    @property
    def highlighter(self) -> Highlighter:
        query_words, query = self.query_words, self.query
        forms = {form for one in query_words if not one.is_exact for form in (*one.forms, *one.author_forms)}
        forms.update(self.ordinary.note_words, self.required.note_words)
        prefixes = tuple(start for one in query_words for start in one.prefixes)
        topics = Highlighter.of_phrases(" & ".join(query.values(Filter.TOPIC)).split(" & ")).runs
        runs = (*self.required.phrases, *topics, *(run for one in query_words for run in one.phrases))
        filters = query.values(Filter.TOPIC) + query.values(Filter.NOTE)
        parts = len(self.expansions) + len(self.required.phrases) + len(filters)
        return Highlighter(frozenset(forms), prefixes, runs, parts)

    def corrections(self, best: PaperText | None = None) -> dict[str, str]:
        """What each mistyped word was taken for.

        Given the `best` result, it is the spelling which that paper has. A word that played no part in finding the
        paper, or found it as it was typed, is left out.
        """
        mistyped = [one for one in self.expansions if one.corrected]
        if not best:
            return {one.word: one.corrected for one in mistyped}
        text = best.title + best.authors + best.about + best.abstract
        valid_nicknames = {one.word for one in self.query_words if best.id in one.nicknamed}
        if best.id in {paper for one in self.query_words for paper in one.noted}:
            text += f" {' '.join(self.ordinary.note_words)} "
        corrected = {one.word: _spelling_in(text, one) for one in mistyped if one.word not in valid_nicknames}
        return {typed: spelling for typed, spelling in corrected.items() if spelling not in ("", typed)}

    @property
    def question(self) -> str:
        """The text for the embedding model. A long query is not corrected: its unknown words are rarely typos."""
        meant = self.corrections() if len(self.ordinary.words) <= LOOKUP_WORDS else {}
        typed = (one.value for one in self.query if not one.name and not one.negated)
        return " ".join(meant.get(value.lower(), value) for value in typed)


def _spelling_in(text: str, expansion: Expansion) -> str:
    """The word itself or the correction of it that the text has, or "" if it has neither."""
    for spelling in (expansion.word, *expansion.corrections, *expansion.sound_alikes):
        if f" {spelling} " in text:
            return spelling
    others = (*expansion.corrected_inflections, *expansion.prefixes)
    return expansion.corrected if any(f" {start}" in text for start in others) else ""


def make_plan(context: SearchContext, query: Query, subqueries: Mapping[str, Match]) -> Plan:
    """Plan the query. `subqueries` has the papers of each saved search within it, by that search's text."""
    citation_keys = _citation_keys(context, query)
    ordinary_groups = [g for g in query.groups if clauses.is_ordinary(g) and g[0].value not in citation_keys]
    ordinary = analyse(context, query, [group[0].value for group in ordinary_groups])
    compiler = Compiler(context, ordinary, citation_keys, subqueries)
    if unknown := _unknown_phrases(compiler, query):
        ordinary_groups = [g for g in query.groups if g in unknown or g in ordinary_groups]
        ordinary = analyse(
            context, query, [text for group in ordinary_groups for text in group[0].value.split()]
        )
        compiler = Compiler(context, ordinary, citation_keys, subqueries)
    ordinary_group_ids = set(map(id, ordinary_groups))
    required_clauses = [
        clause for g in query.groups if id(g) not in ordinary_group_ids and (clause := compiler.group(g))
    ]
    required = [clause.match for clause in required_clauses]
    view = _index_view(context, query, subqueries)
    allowed = combine(required or [const_score(EVERYTHING, 0)], without=view.hidden)

    word_matches = list(map(ordinary.matcher.match, ordinary.query_words))
    author_bonuses = ordinary.matcher.author_bonuses(ordinary.query_words)
    bonuses = author_bonuses + ordinary.matcher.adjacency_bonuses(ordinary.query_words, "title", 0.5)
    if ordinary_groups and not word_matches and not required:  # The query is punctuation alone.
        required = [NOTHING]
    shown = combine(word_matches + required or [EVERYTHING], bonuses, view.hidden)
    with_dismissed = combine(word_matches + required or [EVERYTHING])
    if unknown:  # A phrase that no paper has gives no results, and its words find close matches instead.
        shown = with_dismissed = NOTHING
    if pinned := _pinned_ids(context, query):
        pinned_match = const_score(any_term("id", pinned), _PINNED_SCORE)
        shown = combine(should=[shown, pinned_match], without=view.hidden)
        with_dismissed = combine(should=[with_dismissed, any_term("id", pinned)])

    def near() -> Match | None:
        near_words = _close_match_words(context, ordinary, word_matches)
        return near_words and combine([near_words, *required], author_bonuses, view.hidden)

    return Plan(
        context,
        query,
        ordinary,
        clauses.merged(allowed, required_clauses),
        pinned,
        view,
        shown,
        near=near,
        allowed=allowed,
        with_dismissed=with_dismissed,
        unknown_phrases=tuple(group[0].value for group in unknown),
    )


def _unknown_phrases(compiler: Compiler, query: Query) -> list[tuple[Term, ...]]:
    """The groups of a long query that are one quoted phrase which no paper has. It is probably misremembered."""
    texts = [g for g in query.groups if len(g) == 1 and not (g[0].name or g[0].negated or g[0].inner)]
    phrases = [group for group in texts if group[0].quoted][:_MAX_PHRASES_CHECKED]
    if not phrases or sum(len(words(group[0].value)) for group in texts) < LOOKUP_WORDS:
        return []
    count = compiler.context.index.count
    return [group for group in phrases if (clause := compiler.group(group)) and not count(clause.match)]


def _citation_keys(context: SearchContext, query: Query) -> dict[str, Match]:
    """The paper of each term that is a citation key. A key that is also a word of the collection stays a word."""
    found = {}
    for one in list(query)[:MAX_WORDS]:
        is_word = one.name or all(map(context.index.frequency, words(one.value)))
        if not is_word and (paper := cite_keys.papers_with(context, one.value)):
            found[one.value] = paper
    return found


def _index_view(context: SearchContext, query: Query, subqueries: Mapping[str, Match]) -> IndexView:
    """Hide the dismissed papers, but for those that the query or one of its saved searches asks for."""
    if not query.hides_dismissed:
        return IndexView(
            context.index, others=set() if query.values(Filter.PROJECT) else context.marked["foreign"]
        )
    if not (showing_dismissed := query.subqueries_showing_dismissed()):
        return context.undismissed
    index, dismissed = context.index, context.marked["hidden"]
    wanted = combine(
        [any_term("id", dismissed), best_of([subqueries[one.text] for one in showing_dismissed])]
    )
    return IndexView(index, others=dismissed - set(index.ids(index.addresses(wanted))))


def title_names(text: str) -> list[str]:
    """The `name` terms of the papers with this title, in any letter case, punctuation and markup."""
    return [digest(name) for one in {text, plain(text)} if (name := "".join(words(one)))]


def _pinned_ids(context: SearchContext, query: Query) -> set[str]:
    """The ids of the papers whose title or citation key is the entire query."""
    if not (text := query.text):
        return set()
    names = title_names(text) if query.is_plain else [verbatim_name(text)]
    keyed = cite_keys.papers_with(context, text) if len(text.split()) == 1 else None
    match = best_of([any_term("name", names), keyed or NOTHING])
    return set(context.index.ids(context.index.addresses(match)))


def _close_match_words(context: SearchContext, ordinary: Analysis, word_matches: list[Match]) -> Match | None:
    """The query that a close match must pass: one ordinary word, or two if most are unknown or corrected."""
    if len(word_matches) < 2 and not ordinary.uncorrected:
        return None
    matcher = ordinary.matcher
    known = sum(bool(one.papers and not one.corrected) for one in ordinary.expansions)
    guesses = [matcher.match(matcher.weigh(one, (), last=False)) for one in ordinary.uncorrected]
    loose = [
        matcher.or_related(one, match, context.caches.related(one.word).searched)
        for one, match in zip(ordinary.query_words, word_matches, strict=True)
    ]
    return combine(should=loose + guesses, at_least=1 if 2 * known >= len(word_matches) else 2)
