"""Weigh the forms of each query word, and build the index query that gives the first-stage score.

A word's "forms" are all that count as it: inflections, completions, corrections and other spellings. The first-stage
score picks the candidates that `ranking` then reorders. Many weights are pairs: one for a "look-up" of a few
remembered words and one for a long "question", interpolated by the query's length.

The index field `about` has a paper's keywords, area, venue, year and imported notes. The field `head` has the first two
letters of each title word, and `@surname` of the first author.
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from tantivy import Query as Match

from tui_papers.index.matches import (
    NOTHING,
    any_term,
    best_of,
    combine,
    const_score,
    phrase,
    prefix_match,
    term,
)
from tui_papers.index.reader import Index, idf
from tui_papers.index.schema import SHORTEST_PREFIX
from tui_papers.search.matching.word_forms import Expansion, regional_spelling

LOOKUP_WORDS = 4  # Up to this length, a query is a look-up of a few remembered words.
QUESTION_WORDS = 8  # From this length, it is a question.

# The weight of each kind of form, where the word as typed has 1. A pair is (in a look-up, in a question).
_INFLECTION = (0.65, 0.9)  # another word with the same stem
OTHER_SPELLING = 0.95  # a British or American spelling, a compound, an abbreviation or its long form
_COMPLETION = 0.9  # a longer word that starts with a half-typed one
_COMPLETION_OF_COMPLETE_WORD = (0.45, 0.15)  # a longer word that starts with a word in common use
_COMPLETION_OF_NOUN = 0.65  # of a word such as `gene`, which more often starts a longer one
_CORRECTION = 0.95  # of a word that no paper has
_DOUBTFUL_CORRECTION = 0.55  # of a word that some paper has, or of a word's start
_SOUND_ALIKE = 0.7  # an author's name that sounds like the word
_RELATED = 0.65  # a synonym or a derivation, which counts only in a close match

# The weight of each field, where one mention in an abstract of average length has 1.
_TITLE, _AUTHOR, _KEYWORD = (1.4, 0.8), (1.3, 0.15), (0.8, 0.5)
_OTHER_FIELDS = (0.15, 1.0)  # the share that fields other than the best one add
_REPETITION = (0.25, 1.0)  # the share of an abstract's score that follows BM25


class QueryWord(NamedTuple):
    """A typed word with all that matches it. Each mapping gives weights, where the word as typed has 1."""

    word: str
    idf: float
    forms: Mapping[str, float]  # indexed words that count as this one
    author_forms: Mapping[str, float] = {}  # used instead of `forms` in the author field
    prefixes: Mapping[str, float] = {}  # Any word that starts with one of these counts.
    prefix_fields: Set[str] = frozenset()  # the fields in which `prefixes` apply
    phrases: Sequence[tuple[str, ...]] = ()  # word sequences that count as this word
    # The ids of the papers that the word may be a nickname of, or that `famous_papers.py` credits with it
    nicknamed: Mapping[str, float] = {}
    noted: Set[str] = frozenset()  # the ids of the papers whose notes or tags have the word
    is_institution: bool = False  # If so, affiliations are searched too.
    field: str = ""  # the only field to search, if any
    repeats: int = 1  # how often the query has the word
    is_exact: bool = False  # The word is part of a quoted phrase.

    def looks_in(self, field: str) -> bool:
        return self.field in ("", field)


def lookup_share(length: int) -> float:
    """1 for a query of up to `LOOKUP_WORDS` words, falling linearly to 0 at `QUESTION_WORDS`."""
    return min(1.0, max(0.0, (QUESTION_WORDS - length) / (QUESTION_WORDS - LOOKUP_WORDS)))


class WordMatcher:
    """Builds index queries for words, with weights that depend on the number of words in the query."""

    def __init__(self, index: Index, length: int) -> None:
        self._index, self._lookup_share = index, lookup_share(length)

    def _interpolate(self, lookup: float, question: float) -> float:
        return question + (lookup - question) * self._lookup_share

    def weigh(self, expansion: Expansion, spellings: Sequence[str], *, last: bool) -> QueryWord:
        """Give each form of a word its weight. `last` says that the word ends the query, and may be unfinished.

        `spellings` are further forms that depend on the query, such as a compound with the neighbouring word.
        """
        word, inflection_weight = expansion.word, self._interpolate(*_INFLECTION)
        correction_weight = _DOUBTFUL_CORRECTION if self._index.frequency(word) else _CORRECTION
        spelling_weights = (
            dict.fromkeys(expansion.corrections, correction_weight)
            | dict.fromkeys(spellings, OTHER_SPELLING)
            | {word: 1.0}
        )
        forms = dict.fromkeys(expansion.corrected_inflections, correction_weight * inflection_weight)
        for form in expansion.inflections:
            forms[form] = (
                max(inflection_weight, 0.85)
                if form.removesuffix("s") == word.removesuffix("s")
                else inflection_weight
            )
        if (regional := regional_spelling(word)) in expansion.inflections:
            forms[regional] = OTHER_SPELLING
        completion = _COMPLETION_OF_NOUN if last and expansion.is_noun else _COMPLETION
        if expansion.is_complete:
            completion = self._interpolate(*_COMPLETION_OF_COMPLETE_WORD)
        prefixes = {p: completion if p == word else _DOUBTFUL_CORRECTION for p in expansion.prefixes}
        # A word in common use is taken for the start of a longer one only in a title, or while it is being typed.
        prefix_fields = {"title"}
        if len(word) >= SHORTEST_PREFIX and (last or not expansion.is_complete):
            prefix_fields |= (
                {"abstract", "about"} if expansion.is_abbreviation else {"abstract", "about", "author"}
            )
        return QueryWord(
            word,
            idf(expansion.papers, len(self._index)),
            forms | spelling_weights,
            {name: _SOUND_ALIKE * 0.95**rank for rank, name in enumerate(expansion.sound_alikes)}
            | spelling_weights,
            prefixes,
            prefix_fields,
            expansion.phrases,
            is_institution=expansion.is_institution,
        )

    def _weight(self, one: QueryWord) -> float:
        """A word's weight in the query: about equal in a look-up, and its IDF in a question."""
        return self._interpolate(5 + one.idf / 2, one.idf) * float(one.repeats**0.75)

    def match(self, one: QueryWord) -> Match:
        """The papers that have the word in any form, scored mostly by their best field."""
        weight = self._weight(one)
        title = weight * self._interpolate(*_TITLE)
        options = [
            const_score(term("id", paper), title * form_weight)
            for paper, form_weight in one.nicknamed.items()
        ]
        if one.noted:
            options.append(const_score(any_term("id", one.noted), title))
        if one.is_institution and not one.field:
            options.append(const_score(term("affiliation", one.word), weight))
        for field, share in (("title", _TITLE), ("author", _AUTHOR), ("about", _KEYWORD)):
            if one.looks_in(field):
                forms = one.author_forms if field == "author" else one.forms
                options.append(
                    best_of(self._presence_matches(one, forms, field, weight * self._interpolate(*share)))
                )
        if one.looks_in("abstract"):
            found = self._presence_matches(one, {}, "abstract", weight)
            found += [
                self._abstract_match(form, weight * form_weight) for form, form_weight in one.forms.items()
            ]
            options.append(best_of(found, self._interpolate(0.05, 0.2)))
        return best_of(options, self._interpolate(*_OTHER_FIELDS))

    def or_related(self, one: QueryWord, match: Match, related: Iterable[tuple[str, str]]) -> Match:
        """The word's `match`, and with a lower score the papers that have a related (field, word) in its place."""
        weight = self._weight(one) * _RELATED
        shares = {"title": max(1.0, self._interpolate(*_TITLE)), "abstract": 1.0}
        return best_of(
            [match, *(const_score(term(field, word), weight * shares[field]) for field, word in related)]
        )

    def _abstract_match(self, form: str, weight: float) -> Match:
        """Score a form in the abstract, partly for being there and partly by how often it is."""
        if not (papers := self._index.searcher.doc_freq("abstract", form)):
            return NOTHING
        share, mention = self._interpolate(*_REPETITION), term("abstract", form)
        # Dividing by the form's own IDF leaves BM25's reward for repetition.
        by_frequency = Match.boost_query(mention, weight * share / idf(papers, self._index.capacity))
        return (
            by_frequency
            if share == 1
            else combine([by_frequency, const_score(mention, weight * (1 - share))])
        )

    def _presence_matches(
        self, one: QueryWord, forms: Mapping[str, float], field: str, weight: float
    ) -> list[Match]:
        """A constant-score match in one field for each of the forms, and for the word's phrases and prefixes."""
        doc_freq = self._index.searcher.doc_freq
        found = [
            const_score(term(field, f), weight * form_weight)
            for f, form_weight in forms.items()
            if doc_freq(field, f)
        ]
        found += [const_score(phrase(field, run), weight * OTHER_SPELLING) for run in one.phrases]
        for start, form_weight in one.prefixes.items() if field in one.prefix_fields else ():
            found.append(
                const_score(
                    prefix_match(field if len(start) >= SHORTEST_PREFIX else "head", start),
                    weight * form_weight,
                )
            )
        return found

    def adjacency_bonuses(self, words: Sequence[QueryWord], field: str, share: float) -> list[Match]:
        """Optional clauses that add this share of a word's weight if a look-up's words are adjacent in a field."""
        doc_freq = self._index.searcher.doc_freq
        return [
            const_score(
                phrase(field, (one.word, other.word)), min(self._weight(one), self._weight(other)) * share
            )
            for one, other in pairwise(words if self._lookup_share else ())
            if all(doc_freq(field, word) for word in (one.word, other.word))
        ]

    def author_bonuses(self, words: Sequence[QueryWord]) -> list[Match]:
        """Optional clauses that reward a look-up's words for being an author's full name or the first author's."""
        surnames = [f"@{one.word}" for one in words if self._lookup_share]
        doc_freq = self._index.searcher.doc_freq
        return self.adjacency_bonuses(words, "author", 1.0) + [
            const_score(term("head", s), self._lookup_share * 2) for s in surnames if doc_freq("head", s)
        ]
