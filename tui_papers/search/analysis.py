"""Decide what a query's ordinary words stand for: their other forms, their corrections, and the papers they may name.

"Ordinary" words are those outside phrases, filters, OR groups and exclusions. A "name" or "nickname" is what a paper
is known as, and is "coined" if it is a made-up word such as `batchnorm`. "Guesses" are completions, corrections and
sound-alike authors. A "close match" is a partial match, listed after the results.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby, islice, pairwise

from tui_papers.core.structs import Frozen
from tui_papers.index import abbreviations
from tui_papers.index.link_names import code_name
from tui_papers.index.matches import any_term, combine, phrase, term
from tui_papers.index.reader import Index
from tui_papers.index.tokens import STOP_WORDS, SYMBOLS, is_unspaced, with_digraphs, words
from tui_papers.query.syntax import Query
from tui_papers.search.context import SearchContext
from tui_papers.search.matching import cite_keys, famous_papers, framing
from tui_papers.search.matching.query_words import LOOKUP_WORDS, QueryWord, WordMatcher
from tui_papers.search.matching.word_forms import (
    LONGEST_NAME,
    Expansion,
    is_spelled_right,
    may_be_nickname,
    stands_alone,
)

MAX_WORDS = 100  # distinct words that are searched for; enough for a pasted abstract
MAX_TYPED_WORDS = 400  # with repeats and stop words
_MAX_PAPERS_PER_REPOSITORY = 5  # papers whose code repository has one name
_NOT_REQUIRED = STOP_WORDS | {"using"}  # People write it where a paper has "with" or "via".
_CONTRACTION_WITHOUT_APOSTROPHE = (
    r"(?i)^((?:do|does|did|is|are|ca|wo|should|could|would)n(?=t)"
    r"|(?:what|that|who|where|there)(?=s)|you(?=re))(t|s|re)$"
)

Token = list[str]  # the words of what was typed between two spaces: `fine-tuning` has two
Spellings = Mapping[str, list[str]]  # for a typed word, the other indexed words that count as it


class Analysis(Frozen):
    """The ordinary words of a query: those outside phrases, filters, alternatives and exclusions."""

    words: list[str]  # each once, and without stop words unless there is nothing else
    sequence: list[str]  # in the order typed, with repeats and stop words
    expansions: list[Expansion]  # one for each of `words`
    query_words: list[QueryWord]  # one for each of `words`
    uncorrected: list[Expansion]  # rare words that were taken as typed; their corrections give close matches
    note_words: frozenset[str]  # the words of the user's notes and tags that were matched
    spellings: Spellings
    digraphs: Mapping[str, str]  # `müller` also as `mueller`, for every word of the query
    matcher: WordMatcher
    name: tuple[str, ...]  # the words, if together they may be what a paper is called
    is_coined: bool  # whether they look like a made-up name, such as `batchnorm`
    is_sorted: bool  # whether the query has `sort:`
    is_unfinished: bool  # whether the last word is probably still being typed
    is_truncated: bool  # whether words were left out, because the query has too many


def analyse(context: SearchContext, query: Query, ordinary: list[str]) -> Analysis:
    """Analyse the query's ordinary words. `ordinary` has the text of each such term."""
    index, capitals = context.index, _capitalised(query.text)
    texts = _normalize_typed_words(ordinary)
    subject = framing.subject_of(index, texts[:MAX_TYPED_WORDS])
    tokens = [split(cite_keys.as_words(index, text)) for text in subject]
    typed = [word for token in tokens for word in token]
    is_too_long, typed = max(len(texts), len(typed)) > MAX_TYPED_WORDS, typed[:MAX_TYPED_WORDS]
    repeats = Counter([word for word in typed if word not in _NOT_REQUIRED] or typed)
    distinct = list(repeats)[:MAX_WORDS]
    matcher, digraphs = WordMatcher(index, len(distinct)), with_digraphs(query.text)
    spellings = joined_spellings(index, typed)
    expansions, uncorrected = drop_needless_corrections(
        index, matcher, list(map(context.caches.expand, distinct))
    )
    if query.order:
        expansions, guessed = drop_guesses(index, expansions)
        uncorrected += guessed
    tokens = _joined_if_one_name(context, tokens, capitals)
    nicknamed = _nicknamed_papers(context, tokens, capitals, is_sorted=bool(query.order))
    if 1 < len(distinct) <= LOOKUP_WORDS and not query.order:
        for word, papers in famous_papers.papers_credited_with_words(context, expansions).items():
            nicknamed[word] = papers | nicknamed.get(word, {})
    query_words, note_words = [], set[str]()
    for one in expansions:
        in_notes, noted_ids = find_in_notes(context, one, spellings.get(one.word, ()))
        note_words.update(in_notes)
        weighted = matcher.weigh(one, spellings_of(one.word, spellings, digraphs), last=one.word == typed[-1])
        query_words.append(
            weighted._replace(
                repeats=repeats[one.word], nicknamed=nicknamed.get(one.word, {}), noted=noted_ids
            )
        )
    is_one_token = len(tokens) == 1 and len(typed) <= LOOKUP_WORDS and not is_unspaced("".join(typed))
    is_coined = is_one_token and _is_coined(context, tokens[0], capitals)
    is_name = is_coined or _may_be_plain_name(typed, expansions, is_one_token=is_one_token)
    last = next((one for one in expansions if one.word == typed[-1]), None)
    return Analysis(
        words=distinct,
        sequence=words(" ".join(typed)),
        expansions=expansions,
        query_words=query_words,
        uncorrected=uncorrected,
        note_words=frozenset(note_words),
        spellings=spellings,
        digraphs=digraphs,
        matcher=matcher,
        name=tuple(words(" ".join(typed))) if is_name else (),
        is_coined=is_coined,
        is_sorted=bool(query.order),
        is_unfinished=bool(
            last and last.is_partial and not is_coined and not _is_finished(index, query, typed)
        ),
        is_truncated=is_too_long or len(repeats) > MAX_WORDS,
    )


def split(text: str) -> Token:
    """The words of a text, each with any symbol that ends it. Chinese and Japanese go in overlapping pairs."""
    found: Token = []
    for unspaced, group in groupby(words(text), key=is_unspaced):
        run = list(group)
        for word in map("".join, pairwise(run)) if unspaced and len(run) > 1 else run:
            is_symbol = found and any(word == name and sign in text for sign, name in SYMBOLS.items())
            found.append(f"{found.pop()} {word}" if is_symbol else word)
    return found


def joined_spellings(index: Index, typed: list[str]) -> dict[str, list[str]]:
    """For each word, the compounds and abbreviations that the collection makes of it and its neighbours."""
    found: dict[str, list[str]] = {}
    for start, first in enumerate(typed[:MAX_WORDS]):
        for end in range(start + 2, min(start + abbreviations.LONGEST, len(typed)) + 1):
            run = typed[start:end]
            abbreviation = "" if first in STOP_WORDS else abbreviations.short_form(index.searcher, run)
            forms = [abbreviation, f"{abbreviation}s"] if abbreviation else []
            if len(run) == 2 and not is_unspaced(first):
                forms.append("".join(run))
            for form in filter(index.frequency, forms):
                for word in run:
                    found.setdefault(word, []).append(form)
    return found


def spellings_of(word: str, spellings: Spellings, digraphs: Mapping[str, str]) -> list[str]:
    """The word's query-dependent spellings: its compounds, abbreviations and spelled-out umlauts."""
    return spellings.get(word, []) + ([digraphs[word]] if word in digraphs else [])


def drop_needless_corrections(
    index: Index, matcher: WordMatcher, expansions: list[Expansion]
) -> tuple[list[Expansion], list[Expansion]]:
    """Drop the corrections of rare words that seem correctly spelled, unless the query then finds nothing.

    Returns the expansions to search with, and the original expansions of the words that lost their corrections.
    """
    rare = [
        one for one in expansions if (one.corrections or one.sound_alikes) and is_spelled_right(index, one)
    ]

    def finds(some: list[Expansion]) -> bool:
        return index.count(combine([matcher.match(matcher.weigh(one, (), last=True)) for one in some])) > 0

    if rare and 1 < len(expansions) <= LOOKUP_WORDS:
        exact = [Expansion(one.word) if one in rare else one for one in expansions]
        if not finds(exact) and finds(expansions):
            return [
                one._replace(corrected=one.corrected or one.sound_alikes[0]) if one in rare else one
                for one in expansions
            ], []
    return [one.as_typed(index) if one in rare else one for one in expansions], rare


def drop_guesses(index: Index, expansions: list[Expansion]) -> tuple[list[Expansion], list[Expansion]]:
    """Drop the completions and corrections of each word that papers have as typed.

    This is for `sort:`, where no ranking would push such weak matches down. Returns the expansions to search with,
    and the original expansions of the words that were changed.
    """
    guessed = [
        one
        for one in expansions
        if (one.prefixes or one.corrections or one.sound_alikes) and stands_alone(index, one)
    ]
    return [one.without_guesses(index) if one in guessed else one for one in expansions], guessed


def find_in_notes(
    context: SearchContext, expansion: Expansion, spellings: Sequence[str]
) -> tuple[list[str], set[str]]:
    """The words of the user's notes and tags that match a typed word, and the ids of the papers that have them.

    `spellings` are the compounds and abbreviations that the word makes with its neighbours.
    """
    marked, word = context.marked, expansion.word
    tags, imported = marked.tag_names, context.caches.imported_tags
    if not (marked.notes.texts or tags.texts or imported.texts):
        return [], set()
    # The word may be a typo of one that only the user writes.
    typos = not context.index.frequency(word) and not expansion.completion_papers
    others = [(form,) for form in (*spellings, *expansion.corrections)] + list(expansion.phrases)
    (in_notes, papers), (in_tags, states), (in_imported, facets) = (
        notes.with_word(word, typos=typos, others=others) for notes in (marked.notes, tags, imported)
    )
    papers = papers.union(*(marked[state] for state in states))
    if facets:
        papers.update(context.index.ids(context.index.addresses(any_term("facet", facets))))
    return in_notes + in_tags + in_imported, papers


def _is_finished(index: Index, query: Query, typed: list[str]) -> bool:
    """Whether a last word that could be the start of longer ones is meant as it stands.

    It is if a space or punctuation follows it, or if papers have it as a word after the word before it.
    """
    if not query.text[-1:].isalnum():
        return True
    if len(typed) < 2 or typed[-2] in STOP_WORDS or len(typed[-1]) < 2:
        return False
    return index.count(phrase("title", words(" ".join(typed[-2:])))) > 0


def _normalize_typed_words(typed: list[str]) -> list[str]:
    """The words without an "et al.", and with the apostrophes that were left out."""
    lower = [word.lower().strip(".,()") for word in typed]
    et_al = {
        position + step
        for position, pair in enumerate(pairwise(lower))
        if pair == ("et", "al")
        for step in (0, 1)
    }
    remaining = [word for position, word in enumerate(typed) if position not in et_al] or typed
    return [re.sub(_CONTRACTION_WITHOUT_APOSTROPHE, r"\g<1>'\g<2>", word) for word in remaining]


def _capitalised(text: str) -> set[str]:
    """The words typed in capitals. There are none if a query of several words was typed with Caps Lock."""
    return set() if text.isupper() and " " in text else set(filter(str.isupper, text.split()))


def _is_coined(context: SearchContext, token: Sequence[str], capitals: set[str]) -> bool:
    """Whether these words, typed as one, look like a made-up name. Capitals say that they are one."""
    name = "".join(token)
    if len(name) > LONGEST_NAME:
        return False
    if len(name) > 2 and name.isalpha() and name.isascii() and name.upper() in capitals:
        return True
    return any(may_be_nickname(context.index, context.caches.expand(word)) for word in token)


def _may_be_plain_name(typed: list[str], expansions: list[Expansion], *, is_one_token: bool) -> bool:
    """Whether the query is one or two finished, everyday words, such as `dropout`, which may name a paper."""
    is_short = is_one_token or (len(typed) <= 3 and 0 < len(expansions) <= 2)
    is_finished = all(one.is_complete and len(one.word) > 1 and not one.corrected for one in expansions[-1:])
    return is_short and is_finished and len("".join(typed)) > 2  # Two letters are mostly a word's start.


def _joined_if_one_name(context: SearchContext, tokens: list[Token], capitals: set[str]) -> list[Token]:
    """Make one token of two words that the collection runs together as a name: `cycle gan`."""
    parts = [word for token in tokens for word in token]
    name = "".join(parts)
    if len(parts) != 2 or context.index.frequency(name) < 2 or not _is_coined(context, [name], capitals):
        return tokens
    is_name = _is_coined(context, parts, capitals) or context.caches.nickname((name,)).is_in_use
    return [parts] if is_name else tokens


def _nicknamed_papers(
    context: SearchContext, tokens: list[Token], capitals: set[str], *, is_sorted: bool
) -> dict[str, dict[str, float]]:
    """For each word, the ids of the papers that it may be a nickname of, with how well it fits each.

    In a query of several words, only a name that papers use is tried. Under `sort:`, no ranking would push wrong
    guesses down, so only the best paper is taken, and only for a name that no paper uses.
    """
    index, found = context.index, dict[str, dict[str, float]]()
    for token in tokens if len(tokens) < LOOKUP_WORDS else ():
        parts = tuple(words(" ".join(token)))
        name, papers = "".join(parts), {}
        is_tried = len(tokens) == 1 or (len(name) > 3 and index.frequency(name) > 1)
        if is_tried and _is_coined(context, token, capitals):
            papers = dict(context.caches.nickname(parts).likely_papers)
            if is_sorted:
                papers = dict(islice(papers.items(), 0 if index.frequency(name) else 1))
        if index.searcher.doc_freq("name", code := code_name(name)):
            papers |= {owner.id: 1.0 for owner in index.best(term("name", code), _MAX_PAPERS_PER_REPOSITORY)}
        found |= dict.fromkeys(token, papers)
    return found
