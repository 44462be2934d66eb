"""Compile the terms that every result must satisfy (filters, phrases, OR groups and exclusions) into index queries.

The query's remaining, "ordinary" words are handled by `analysis`. They differ in that a close match, which is a
partial match listed after the results, may lack some of them. A "group" is a tuple of terms joined by OR.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tantivy import Query as Match

from tui_papers.core.structs import Frozen
from tui_papers.duplicates.identity import ID_LENGTH
from tui_papers.index.link_names import ids_in, is_link, link_name
from tui_papers.index.matches import EVERYTHING, any_term, best_of, combine, const_score, phrase, prefix_match
from tui_papers.index.reader import idf
from tui_papers.index.schema import TEXT_FIELDS
from tui_papers.index.tokens import STOP_WORDS, words
from tui_papers.query.syntax import NARROWING, ORDERING, Filter, Term
from tui_papers.search import analysis, filters
from tui_papers.search.analysis import MAX_WORDS, Analysis
from tui_papers.search.context import SearchContext
from tui_papers.search.matching.query_words import QueryWord
from tui_papers.search.matching.word_forms import Expansion, inflections

_PAPER_ID = re.compile(rf"[0-9a-f]{{{ID_LENGTH}}}")


class Clause(NamedTuple):
    """A compiled term, with the words that it contributes to ranking and highlighting."""

    match: Match
    query_words: tuple[QueryWord, ...] = ()
    expansions: tuple[Expansion, ...] = ()
    phrases: tuple[tuple[str, ...], ...] = ()
    note_words: tuple[str, ...] = ()  # the words of the user's notes that were matched


def merged(match: Match, clauses: Sequence[Clause]) -> Clause:
    """A clause with this match, and the words of all these clauses."""
    return Clause(
        match,
        tuple(one for clause in clauses for one in clause.query_words),
        tuple(one for clause in clauses for one in clause.expansions),
        tuple(one for clause in clauses for one in clause.phrases),
        tuple(one for clause in clauses for one in clause.note_words),
    )


def is_ordinary(group: tuple[Term, ...]) -> bool:
    """Whether the group is one ordinary word, which a close match may lack."""
    first, *others = group
    return not (others or first.name or first.quoted or first.negated or first.inner or _is_link(first))


def _is_link(one: Term) -> bool:
    """Whether the term names one paper: by a URL, a DOI, an arXiv id or an id of ours."""
    return not one.name and bool(is_link(one.value) or _PAPER_ID.fullmatch(one.value))


class Compiler(Frozen):
    """Compiles one query's groups of terms into clauses."""

    context: SearchContext
    ordinary: Analysis  # of the query's other words
    citation_keys: Mapping[str, Match]  # the paper of each term that is a citation key
    subqueries: Mapping[str, Match]  # the papers of each saved search, by its text

    def group(self, group: tuple[Term, ...], *, excluded: bool = False) -> Clause | None:
        """Match any of the terms. None if they restrict nothing. `excluded` is set inside negated parentheses."""
        options = [clause for one in group if (clause := self._term(one, excluded != one.negated))]
        return merged(best_of([clause.match for clause in options]), options) if options else None

    def _term(self, one: Term, excluded: bool) -> Clause | None:
        """Compile one term, or return None if it restricts nothing."""
        if one.inner:
            clause = self._parentheses(one, excluded)
        elif one.name in ORDERING:
            clause = None
        elif one.name in NARROWING:
            clause = Clause(self._filter(one))
        else:
            clause = self._text(one, excluded)
        if clause and one.negated:
            return clause._replace(match=combine([const_score(EVERYTHING, 0)], without=[clause.match]))
        return clause

    def _parentheses(self, one: Term, excluded: bool) -> Clause | None:
        """Require every group inside the parentheses. Stop words are dropped unless there is nothing else."""
        groups = [g for g in one.inner if not (is_ordinary(g) and g[0].value.lower() in STOP_WORDS)]
        parts = [clause for group in groups or one.inner if (clause := self.group(group, excluded=excluded))]
        return merged(combine([clause.match for clause in parts]), parts) if parts else None

    def _filter(self, one: Term) -> Match:
        assert one.name
        searches = [self.subqueries[subquery.text] for subquery in one.subqueries]
        if one.name == Filter.SAVED:
            return best_of(searches)
        match = filters.matching(self.context, one.name, one.value)
        return const_score(combine(should=[match, *searches]) if searches else match, 0)

    def _text(self, one: Term, excluded: bool) -> Clause | None:
        """Compile a term that searches text: a citation key, a link, an author's full name, a phrase or words."""
        if not (sequence := words(one.value)[:MAX_WORDS]):
            return None
        if not one.name and one.value in self.citation_keys:
            return Clause(self.citation_keys[one.value])
        if _is_link(one):
            return Clause(self._link(one.value, sequence))
        is_full_name = one.name == Filter.AUTHOR and one.quoted
        if is_full_name and (person := self.context.handlers.match_person(one.value)):
            return Clause(const_score(person, 0), phrases=() if excluded else (tuple(sequence),))
        if excluded:
            return Clause(self._exact_match(one, sequence))
        if one.quoted:
            return self._phrase(one, sequence)
        return (
            self._note_words(one.value) if one.name == Filter.NOTE else self._words(one.value, one.name or "")
        )

    def _link(self, link: str, sequence: list[str]) -> Match:
        """The paper that a link or id leads to. Failing that, those whose link starts so or whose abstract has it."""
        index = self.context.index
        if papers := index.with_id(link) or index.at_link(link):
            return any_term("id", index.ids(papers))
        by_prefix = [prefix_match("name", link_name(one)) for one in ids_in(link)]
        return combine(should=[*by_prefix, phrase("abstract", sequence)])

    def _phrase(self, one: Term, sequence: list[str]) -> Clause:
        index = self.context.index

        def query_word(word: str) -> QueryWord:
            weight = idf(index.frequency(word), len(index))
            return QueryWord(word, weight, {word: 1.0}, {word: 1.0}, field=one.name or "", is_exact=True)

        ranked_by = tuple(query_word(word) for word in sequence if word not in STOP_WORDS)
        return Clause(self._exact_match(one, sequence), ranked_by, phrases=(tuple(sequence),))

    def _exact_match(self, one: Term, sequence: list[str]) -> Match:
        """Match a phrase or an excluded word, with no corrections or completions."""
        fields = [field for field in TEXT_FIELDS if one.name in (None, field)]
        spellings = self._exact_spellings(one, sequence)
        options = [
            Match.boost_query(phrase(field, run), 3 if field == "title" else 1)
            for field in fields
            for run in spellings
        ]
        marked = self.context.marked
        if one.name in (None, Filter.NOTE):
            options.append(any_term("id", marked.notes.with_phrase(sequence)))
        if not one.name:
            options += [any_term("id", marked[state]) for state in marked.tag_names.with_phrase(sequence)]
            options.append(any_term("facet", self.context.caches.imported_tags.with_phrase(sequence)))
        return combine(should=options)

    def _exact_spellings(self, one: Term, sequence: list[str]) -> list[list[str]]:
        """The word sequences that count as an exact match of the term.

        Besides the words as typed, these are an inverted author's name in normal order, an unquoted word's
        inflections or unhyphenated form, and a phrase's other spelling of umlauts.
        """
        spellings = [sequence]
        if one.name == Filter.AUTHOR and "," in one.value:
            spellings.append(words(" ".join(reversed(one.value.split(",")))))
        if not one.quoted and len(sequence) == 1:
            return spellings + [[form] for form in inflections(self.context.index, sequence[0])]
        if not one.quoted:
            return [*spellings, ["".join(sequence)]]
        for spelling in list(spellings):  # Müller and Mueller are one spelling.
            respelled = [
                self.ordinary.digraphs.get(word) or re.sub("(?<=[aou])e", "", word) for word in spelling
            ]
            if respelled != spelling and len(spelling) > 1:
                spellings.append(respelled)
        return spellings

    def _note_words(self, text: str) -> Clause:
        """Match the papers whose notes have all of these words, allowing typos."""
        typed = words(" ".join(analysis.split(text)[:MAX_WORDS]))
        found = [self.context.marked.notes.with_word(word, typos=True) for word in typed]
        match = combine([const_score(any_term("id", papers), 1) for _, papers in found])
        return Clause(match, note_words=tuple(form for forms, _ in found for form in forms))

    def _words(self, text: str, field: str) -> Clause:
        """Require each word, in any of its forms or corrections, in `field`. An empty `field` means any field."""
        context, index, matcher = self.context, self.context.index, self.ordinary.matcher
        typed = analysis.split(text)[:MAX_WORDS]
        spellings = {**self.ordinary.spellings, **analysis.joined_spellings(index, typed)}
        expansions = list(map(context.caches.expand, typed))
        if field != Filter.AUTHOR or all(index.searcher.doc_freq(field, word) for word in typed):
            expansions, _ = analysis.drop_needless_corrections(index, matcher, expansions)
        if self.ordinary.is_sorted:
            expansions, _ = analysis.drop_guesses(index, expansions)
        query_words, note_words = [], list[str]()
        for one in expansions:
            other_spellings = analysis.spellings_of(one.word, spellings, self.ordinary.digraphs)
            in_notes, noted_ids = (
                ([], set[str]()) if field else analysis.find_in_notes(context, one, other_spellings)
            )
            note_words += in_notes
            weighted = matcher.weigh(one, other_spellings, last=one.word == typed[-1])
            query_words.append(weighted._replace(field=field, noted=noted_ids))
        match = combine(map(matcher.match, query_words))
        return Clause(match, tuple(query_words), tuple(expansions), note_words=tuple(note_words))
