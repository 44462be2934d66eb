"""Choose the papers to rerank, compute their signals, and sort them by score.

The index gives every match a cheap first-stage score. The candidates are its best matches, the papers that the query
may be a name of or the start of, a few famous matches, and the best close matches unless the matches are many and good.

A "close match" has only some of the query's words, and as a rule follows the matches. A "famous" paper is a much cited
one. A "name" is what a paper is known as, such as BERT. The signals are the features that `scoring` weighs.
"""

import math
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from tantivy import DocAddress

from tui_papers.core.structs import Frozen
from tui_papers.index.link_names import head_name
from tui_papers.index.matches import NOTHING, any_term, combine, const_score, phrase, prefix_match, term
from tui_papers.index.schema import LONGEST_INITIALS, boost_of, citations_of
from tui_papers.search.hits import Hits
from tui_papers.search.matching.famous_papers import FAMOUS
from tui_papers.search.matching.paper_text import PaperText
from tui_papers.search.planner import Plan
from tui_papers.search.ranking.near_rows import near_rows
from tui_papers.search.ranking.scoring import NameSignals, OtherSignals, scores
from tui_papers.search.ranking.word_signals import WordSignalReader, WordSignals, distinctive_coverage

FEW_MATCHES = 20  # With fewer matches than this, close matches follow.
MAX_NEAR = 50
_MAX_CHANCE_MATCHES = 500  # With more matches than this, no word is taken for misremembered.
_MIN_WORDS_TO_DOUBT = 4  # Of fewer words, the rest would not single out a paper.
_MIN_NEAR_DEPTH = 6  # close matches to rerank, even if the matches alone fill the depth
_NEAR_FETCHED = 256  # by first-stage score, of which `MAX_NEAR` are kept
_RERANK_DEPTH = 16  # hits to rerank: about a screenful, which is fetched anyway
_LONG_QUERY_WORDS = 5  # From this many words, more hits are reranked, and the `agreement` signal is computed.
_LONG_QUERY_DEPTH = 30
_HIGH_PROMINENCE = 0.6  # the scaled prominence of a paper with about 400 citations
_MAX_FAMOUS = 3  # much-cited papers from the first page of hits that are reranked too
_MAX_TITLE_START_MATCHES = 3  # titles that start with the query, and are reranked too
_PARTIAL_TITLE_START = 0.6  # the signal `title_start` of a title that goes on without a colon
_ARTICLES = ("a", "an", "the")


class Candidate(NamedTuple):
    text: PaperText
    is_match: bool  # False for a close match
    words: WordSignals
    name: NameSignals
    other: OtherSignals

    @property
    def signals(self) -> tuple[float, ...]:
        """The values of all signals, in the order of `scoring.SIGNALS`."""
        return (*self.words, *self.name, *self.other)


class Candidates(Frozen):
    found: dict[str, Candidate]  # by paper id; empty if the query is not reranked
    near: list[DocAddress]  # the close matches, by first-stage score and fame
    wants_meaning: bool = False  # The words matched poorly, so the embedding model would help.


def gather(plan: Plan, hits: Hits, related: Iterable[DocAddress] = ()) -> Candidates:
    """The papers to rerank, with their signals. `hits` are the query's matches; `related` join the close matches."""
    is_few = len(hits) < FEW_MATCHES
    if not is_few and not _is_worth_reranking(plan):
        return Candidates({}, [])
    near, near_scores = _close_matches(plan, hits) if is_few else ([], {})
    pool = _Pool(plan, _first_stage_scores(hits) | near_scores)
    depth = _LONG_QUERY_DEPTH if plan.length >= _LONG_QUERY_WORDS else _RERANK_DEPTH
    pool.add(islice(hits, FEW_MATCHES if is_few else depth), is_match=True)
    if not is_few:
        pool.add_named_matches()
        if not plan.ordinary.is_coined:  # The most cited papers that use a name are in the pool already.
            pool.add(_first_famous(plan, hits.first_page[depth:]), is_match=True)
        pool.add(_starting_titles(plan), is_match=True)
    if plan.ordinary.is_unfinished and hits:
        return Candidates(pool.found, near)

    is_weak = _matched_poorly(plan, pool.found)
    near_depth = max(_MIN_NEAR_DEPTH, depth - len(hits))
    pool.add(near[:near_depth], is_match=False)
    pool.add(_first_famous(plan, near[near_depth:]), is_match=False)
    if not is_few and _may_match_by_chance(plan, hits, pool.found):
        pool.add_best_close_matches(hits)
    pool.add(related, is_match=False)
    if plan.length > 1:
        pool.add_distinctive_coverage()
    if plan.length >= _LONG_QUERY_WORDS:
        pool.add_agreement()
    return Candidates(pool.found, near, wants_meaning=is_weak)


def rerank(plan: Plan, candidates: Candidates) -> list[Candidate]:
    """The candidates by score, best first. A paper whose title or citation key is the entire query leads."""
    found = list(candidates.found.values())
    scored = zip(scores(plan.length, [one.signals for one in found]), found, strict=True)
    return [one for _, one in sorted(scored, key=lambda p: (p[1].text.id not in plan.pinned, -p[0]))]


def raised_close_matches(plan: Plan, ranked: list[Candidate]) -> list[tuple[int, DocAddress]]:
    """The close matches that are listed above some match, each after its row."""
    near = [one for one in ranked if not one.is_match]
    if not near or plan.query.order:
        return []
    scored = list(zip(scores(plan.length, [one.signals for one in ranked]), ranked, strict=True))
    rows = near_rows(
        [math.inf if one.text.id in plan.pinned else score for score, one in scored if one.is_match],
        [score for score, one in scored if not one.is_match],
    )
    return [(row, one.text.address) for row, one in zip(rows, near, strict=False)]


def _is_worth_reranking(plan: Plan) -> bool:
    """False under `sort:`, and for a half-typed or single word that is no name, where the signals add nothing."""
    if plan.query.order:
        return False
    if plan.ordinary.is_coined and _nicknamed(plan):
        return True
    return not plan.ordinary.is_unfinished and (len(plan.query_words) != 1 or bool(plan.ordinary.name))


def _may_match_by_chance(plan: Plan, hits: Hits, matches: dict[str, Candidate]) -> bool:
    """Whether one of several common words may be misremembered, since no paper has them all in its heading."""
    if len(plan.ordinary.words) < _MIN_WORDS_TO_DOUBT or len(hits) > _MAX_CHANCE_MATCHES:
        return False
    return not any(one.words.all_in_heading for one in matches.values())


def _nicknamed(plan: Plan) -> set[str]:
    """The ids of the papers that a word of the query may be a nickname of."""
    return {paper for one in plan.query_words for paper in one.nicknamed}


def _first_famous(plan: Plan, addresses: list[DocAddress]) -> list[DocAddress]:
    """The first few of these papers that are much cited."""
    keys = plan.view.index.searcher.fast_field_values("by_citations", addresses) if addresses else []
    cited = (
        address
        for address, key in zip(addresses, keys, strict=True)
        if key and citations_of(int(key)) >= FAMOUS
    )
    return list(islice(cited, _MAX_FAMOUS))


def _starting_titles(plan: Plan) -> list[DocAddress]:
    """The best-known matches whose titles start with the query, which the first stage does not reward."""
    sequence, searcher = plan.ordinary.sequence, plan.view.index.searcher
    if len(sequence) < 2 or plan.ordinary.is_unfinished:
        return []
    head, in_title = head_name("".join(sequence)), phrase("title", sequence)
    starts = [term("name", head)] if searcher.doc_freq("name", head) else []
    if len(sequence) > len(plan.ordinary.words) and searcher.search(in_title, 1, False).hits:
        # Only the initials of a title's first words are indexed with those of stop words.
        initials = "".join(word[0] for word in sequence)
        openings = [
            prefix_match("initials", (first + initials)[:LONGEST_INITIALS]) for first in ("", "a", "t")
        ]
        starts.append(combine([in_title, combine(should=openings)]))
    if not starts:  # Most queries end here, with no second search of their matches.
        return []
    matches = combine([const_score(combine(should=starts), 1), const_score(plan.shown, 0)])
    return [
        at for _, at in searcher.search(matches, _MAX_TITLE_START_MATCHES, False, weight_by_field="fame").hits
    ]


def _title_start(text: PaperText, sequence: list[str]) -> float:
    """The signal `title_start`. An article that opens the title may be left out of the query."""
    title = text.title_words
    for start in (0, 1) if title and title[0] in _ARTICLES else (0,):
        end = start + len(sequence)
        if sequence and title[start:end] == sequence:
            return 1.0 if end in (text.head, len(title)) else _PARTIAL_TITLE_START
    return 0.0


_Scores = dict[tuple[int, int], float]  # by segment and document number, since a `DocAddress` is not hashable


def _close_matches(plan: Plan, hits: Hits) -> tuple[list[DocAddress], _Scores]:
    """The best papers that have only some of the query's words, and their first-stage scores.

    After the first few, well-known papers are preferred, since people recall them in other words than their own.
    """
    if (match := plan.near()) is None:
        return [], {}
    searcher, matches = plan.view.index.searcher, set(map(_key, hits.first_page))
    found = searcher.search(match, _NEAR_FETCHED, False, weight_by_field="prior").hits
    first_stage = {_key(address): score / (found[0][0] or 1) for score, address in found}
    near = [address for _, address in found if _key(address) not in matches]
    fames, priors = (searcher.fast_field_values(field, near) if near else [] for field in ("fame", "prior"))
    by_fame = {
        _key(address): first_stage[_key(address)] * boost_of(fame or 0) / boost_of(prior or 0)
        for address, fame, prior in zip(near, fames, priors, strict=True)
    }
    near[_MIN_NEAR_DEPTH:] = sorted(near[_MIN_NEAR_DEPTH:], key=lambda address: -by_fame[_key(address)])
    return near[:MAX_NEAR], first_stage


def _key(address: DocAddress) -> tuple[int, int]:
    return address.segment_ord, address.doc


def _first_stage_scores(hits: Hits) -> _Scores:
    """The index's scores of the first hits, as shares of the best score."""
    first = zip(hits.scores, hits.first_page, strict=False)
    return {_key(address): score / (hits.scores[0] or 1) for score, address in first}


def _matched_poorly(plan: Plan, matches: dict[str, Candidate]) -> bool:
    """Whether the words matched poorly: no paper has them all in its heading, or side by side in its abstract."""
    words = plan.ordinary.words
    if not words or plan.ordinary.is_unfinished or (len(words) == 1 and matches):
        return False
    return not any(
        one.words.most_in_heading or one.words.pairs_in_abstract >= 0.9 for one in matches.values()
    )


class _Pool:
    """Collects candidates, and computes the signals of each when it is added."""

    def __init__(self, plan: Plan, first_stage: _Scores) -> None:
        self._plan, self._first_stage = plan, first_stage
        self._lowest_first_stage = min(first_stage.values(), default=0.0)  # for a paper beyond the first hits
        self.found: dict[str, Candidate] = {}
        self._word_weights: dict[str, list[float]] = {}  # by paper id, for each query word
        self._words = WordSignalReader(plan.context, plan.query_words)
        self._name = None
        if plan.ordinary.name:
            from tui_papers.search.ranking.name_signals import NameSignalReader  # Few queries are names.

            nickname = plan.context.caches.nickname(plan.ordinary.name)
            self._name = NameSignalReader(nickname, is_coined=plan.ordinary.is_coined)

    def add(self, addresses: Iterable[DocAddress], *, is_match: bool) -> None:
        for text in map(self._plan.context.caches.text, addresses):
            if text.id not in self.found:
                name = self._name.signals(text) if self._name else NameSignals()
                prominence = text.prominence / 10
                start = _title_start(text, self._plan.ordinary.sequence)
                first_stage = self._first_stage.get(_key(text.address), self._lowest_first_stage)
                other = OtherSignals(first_stage, prominence, max(0.0, prominence - _HIGH_PROMINENCE), start)
                words, self._word_weights[text.id] = self._words.read(text)
                self.found[text.id] = Candidate(text, is_match, words, name, other)

    def add_named_matches(self) -> None:
        """Add the matches that the query may be a name of, however low their first-stage scores are."""
        index, shown = self._plan.view.index, self._plan.shown
        if self._name:
            self.add(self._name.candidates(index, shown), is_match=True)
        if nicknamed := _nicknamed(self._plan):
            self.add(index.addresses(combine([any_term("id", nicknamed), shown])), is_match=True)

    def add_best_close_matches(self, hits: Hits) -> None:
        """Add a few close matches, however many of the `hits` have a better first-stage score."""
        plan = self._plan
        others = combine([plan.near() or NOTHING], without=[plan.shown])
        found = plan.view.index.searcher.search(others, _MIN_NEAR_DEPTH, False, weight_by_field="prior").hits
        for score, address in found:
            self._first_stage[_key(address)] = min(1.0, score / (hits.scores[0] or 1))
        self.add([address for _, address in found], is_match=False)

    def add_distinctive_coverage(self) -> None:
        """Fill in `distinctive_coverage`, which depends on all the other candidates."""
        shares = distinctive_coverage(list(self._word_weights.values()))
        for paper, share in zip(self._word_weights, shares, strict=True):
            one = self.found[paper]
            self.found[paper] = one._replace(other=one.other._replace(distinctive_coverage=share))

    def add_agreement(self) -> None:
        """Fill in `agreement`, which depends on all the other candidates."""
        from tui_papers.search.ranking.agreement import agreement  # Imported late: its word lists are large.

        found, vectorizer = list(self.found.values()), self._plan.context.caches.vectorizer
        so_far = scores(self._plan.length, [one.signals for one in found])
        shares = agreement(vectorizer, [one.text for one in found], so_far)
        for one, share in zip(found, shares, strict=True):
            self.found[one.text.id] = one._replace(other=one.other._replace(agreement=share))
