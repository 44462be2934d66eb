"""Turn a parsed query into what the index is asked: the results, and the near matches behind them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice, pairwise

from tantivy import Query as Match

from tui_papers.duplicates.identity import ID_LENGTH
from tui_papers.index import abbreviations
from tui_papers.index.hiding import Visible
from tui_papers.index.link_names import LINK, code_name, digest, ids_in, link_name
from tui_papers.index.matches import (
    EVERYTHING,
    NOTHING,
    any_term,
    best_of,
    combine,
    phrase,
    starting,
    term,
    worth,
)
from tui_papers.index.reader import rarity
from tui_papers.index.schema import TEXT_FIELDS, verbatim_name
from tui_papers.index.tokens import STOP_WORDS, SYMBOLS, is_cjk, with_digraphs, words
from tui_papers.query.syntax import NARROWING, ORDERING, Filter, Query, Term, parse
from tui_papers.search import filters
from tui_papers.search.highlight import Highlighter
from tui_papers.search.matching import cite_keys
from tui_papers.search.matching.paper_text import PaperText
from tui_papers.search.matching.sought import LOOKUP_WORDS, Seeker, Sought
from tui_papers.search.matching.word_forms import LONGEST_NAME, Expansion, family, is_meant, may_be_nickname
from tui_papers.search.scope import Scope
from tui_papers.text import plain

MOST_WORDS = 100  # Of a pasted abstract, this many are plenty.
_MOST_OWNERS = 5  # papers whose code has one name
_FIRST = 10_000.0  # More than words can score.
_CONTRACTED = (
    r"(?i)^((?:do|does|did|is|are|ca|wo|should|could|would)n(?=t)"
    r"|(?:what|that|who|where|there)(?=s)|you(?=re))(t|s|re)$"
)
_PAPER_ID = re.compile(rf"[0-9a-f]{{{ID_LENGTH}}}")


def _units(text: str) -> list[str]:
    """The words of a text, each with any symbol that ends it. Chinese and Japanese go in overlapping pairs."""
    units: list[str] = []
    for unspaced, group in groupby(words(text), key=is_cjk):
        run = list(group)
        for word in map("".join, pairwise(run)) if unspaced and len(run) > 1 else run:
            is_symbol = units and any(word == name and sign in text for sign, name in SYMBOLS.items())
            units.append(f"{units.pop()} {word}" if is_symbol else word)
    return units


def _as_written(typed: list[str]) -> list[str]:
    """Without an "et al.", and with the apostrophes that haste leaves out."""
    lower = [word.lower().strip(".,()") for word in typed]
    others = {at + step for at, pair in enumerate(pairwise(lower)) if pair == ("et", "al") for step in (0, 1)}
    kept = [word for at, word in enumerate(typed) if at not in others] or typed
    return [re.sub(_CONTRACTED, r"\g<1>'\g<2>", word) for word in kept]


def _is_address(one: Term) -> bool:
    """Whether the term names one paper, by a link, a DOI, an arXiv id or an id of ours."""
    return not one.name and bool(LINK.fullmatch(one.value) or _PAPER_ID.fullmatch(one.value))


def _is_loose(group: tuple[Term, ...]) -> bool:
    """Whether the group is ordinary words, which a near match may lack."""
    first, *others = group
    return not (others or first.name or first.quoted or first.negated or first.inner or _is_address(first))


def saved(scope: Scope, name: str) -> Match:
    query = parse(scope.saved().get(name, ""))
    is_set = query.groups and not query.values(Filter.LIKE)  # An order is no set of papers.
    return Plan(scope, query, nested=True).match if is_set else NOTHING


def followed(scope: Scope, *, searches: bool = True) -> dict[str, Match]:
    """All that `is:followed` stands for, each under a name to show."""
    return filters.followed(scope) | {
        f"saved:{name}": saved(scope, name) for name in scope.followed_searches() if searches
    }


class Plan:
    """In the `visible` index, `shown` is the result, `near` may follow it, and `allowed` passes the filters."""

    def __init__(self, scope: Scope, query: Query, *, nested: bool = False) -> None:
        """A `nested` query is a saved search inside another, and cannot hold one itself."""
        self.index, self.scope, self.query, self._nested = scope.index, scope, query, nested
        self.expansions: list[Expansion] = []
        self.sought: list[Sought] = []  # all that is ranked by
        self._forms: set[str] = set()
        self._runs: list[tuple[str, ...]] = []
        self._as_typed = set() if query.text.isupper() and " " in query.text else set(query.text.split())
        self._digraphs = with_digraphs(query.text)
        self._keys = {one.value: keyed for one in list(query)[:MOST_WORDS] if (keyed := self._keyed(one))}

        is_loose = [_is_loose(group) and group[0].value not in self._keys for group in query.groups]
        loose = [g[0].value for g, is_so in zip(query.groups, is_loose, strict=True) if is_so]
        loose = _as_written(loose)
        tokens = [_units(cite_keys.as_words(self.index, value)) for value in loose[: 4 * MOST_WORDS]]
        typed = [unit for token in tokens for unit in token][: 4 * MOST_WORDS]
        repeats = Counter([word for word in typed if word not in STOP_WORDS] or typed)
        self.words = list(repeats)[:MOST_WORDS]
        self._seeker = Seeker(self.index, len(self.words))
        self._spellings = self._other_spellings(typed)
        expansions, guessing = self._read_as_typed(list(map(scope.expand, self.words)))
        tokens = self._as_one(tokens)
        named = self._nicknamed(tokens)
        for one in expansions:
            self._seek(
                one, last=one.word == typed[-1], repeats=repeats[one.word], nicknamed=named.get(one.word)
            )
        wanted, bonuses = list(map(self._seeker.match, self.sought)), self._seeker.bonuses(self.sought)

        strict = [self._group(g) for g, is_so in zip(query.groups, is_loose, strict=True) if not is_so]
        self.visible = scope.undismissed if query.hides_dismissed else Visible(scope.index)
        hidden = self.visible.hidden
        required = [match for match in strict if match is not None]
        self.ranked = bool(self.sought or self._runs or self._forms)
        self.allowed = combine(required or [worth(EVERYTHING, 0)], without=hidden)
        if loose and not wanted and not required:
            required = [NOTHING]  # Punctuation alone

        self.shown = combine(wanted + required or [EVERYTHING], bonuses, hidden)
        self.with_dismissed = combine(wanted + required or [EVERYTHING])  # for the whole index
        self.pinned = self._titled()
        if self.pinned:
            first = worth(any_term("id", self.pinned), _FIRST)
            self.shown = combine(should=[self.shown, first], without=hidden)
        self.near: Match | None = None
        if len(wanted) > 1 or guessing:
            known = sum(bool(one.papers and not one.corrected) for one in expansions)
            guesses = [self._seeker.match(self._seeker.sought(one, (), last=False)) for one in guessing]
            some = combine(should=wanted + guesses, at_least=1 if 2 * known >= len(wanted) else 2)
            self.near = combine([some, *required], bonuses, hidden)

        # One or two whole words may be a name, and so may any that are typed as one.
        is_one = len(tokens) == 1 and len(typed) <= LOOKUP_WORDS and not is_cjk("".join(typed))
        self.is_coined = is_one and self._is_coined(tokens[0])
        is_short = is_one or (len(typed) <= 3 and 0 < len(self.words) <= 2)
        is_short &= len("".join(typed)) > 2  # Two letters are mostly the start of a word.
        is_whole = all(one.whole and len(one.word) > 1 and not one.corrected for one in expansions[-1:])
        self.name = tuple(words(" ".join(typed))) if self.is_coined or (is_short and is_whole) else ()
        last = next((one for one in expansions if one.word == typed[-1]), None)
        self.is_unfinished = bool(last and last.is_begun and not self.is_coined)
        self.length = 1 if self.is_coined else len(self.sought)

    @property
    def match(self) -> Match:
        """What `shown` gives, for use on the whole index."""
        return self.visible.in_whole(self.shown)

    @property
    def highlighter(self) -> Highlighter:
        forms = {form for one in self.sought if not one.is_exact for form in (*one.forms, *one.names)}
        prefixes = tuple(start for one in self.sought for start in one.starts)
        topics = Highlighter.of_phrases(" & ".join(self.query.values(Filter.TOPIC)).split(" & ")).runs
        runs = (*self._runs, *topics, *(run for one in self.sought for run in one.runs))
        named = self.query.values(Filter.TOPIC) + self.query.values(Filter.NOTE)
        parts = len(self.expansions) + len(self._runs) + len(named)
        return Highlighter(frozenset(forms | self._forms), prefixes, runs, parts)

    def corrections(self, best: PaperText | None = None) -> dict[str, str]:
        """What each mistyped word was taken for: if possible, the spelling that the best paper has."""
        text = best.title + best.authors + best.abstract if best else ""
        named = {one.word for one in self.sought if best and best.id in one.nicknamed}
        return {
            one.word: next((s for s in (*one.corrections, *one.sounds) if f" {s} " in text), one.corrected)
            for one in self.expansions
            if one.corrected and one.word not in named
        }

    @property
    def question(self) -> str:
        """The words and phrases, for a model. Of many, those that the collection lacks are rarely mistyped."""
        meant = self.corrections() if len(self.words) <= LOOKUP_WORDS else {}
        typed = (one.value for one in self.query if not one.name and not one.negated)
        return " ".join(meant.get(value.lower(), value) for value in typed)

    def _titled(self) -> set[str]:
        """The ids of the papers whose title or citation key is the whole query."""
        if not (text := self.query.text):
            return set()
        names = [verbatim_name(text)]
        if self.query.is_plain:
            names = [digest(name) for one in {text, plain(text)} if (name := "".join(words(one)))]
        keyed = cite_keys.papers_with(self.scope, text) if len(text.split()) == 1 else None
        return set(self.index.ids(self.index.addresses(best_of([any_term("name", names), keyed or NOTHING]))))

    def _keyed(self, one: Term) -> Match | None:
        """The paper that the term is the citation key of. A key that is also a word stays a word."""
        keyed = None if one.name else cite_keys.papers_with(self.scope, one.value)
        return keyed if keyed and not all(map(self.index.frequency, words(one.value))) else None

    def _read_as_typed(self, expansions: list[Expansion]) -> tuple[list[Expansion], list[Expansion]]:
        """A rare name is not corrected if some paper has it with the other words. Also gives those not corrected."""
        rare = [e for e in expansions if (e.corrections or e.sounds) and is_meant(self.index, e.word)]
        literal = [one.as_typed(self.index) if one in rare else one for one in expansions]
        if rare and 1 < len(literal) <= LOOKUP_WORDS:
            exact = [Expansion(one.word) if one in rare else one for one in expansions]
            every = [self._seeker.match(self._seeker.sought(one, (), last=True)) for one in exact]
            if not self.index.count(combine(every)):
                return [
                    e._replace(corrected=e.corrected or e.sounds[0]) if e in rare else e for e in expansions
                ], []
        return literal, rare

    def _other_spellings(self, typed: list[str]) -> dict[str, list[str]]:
        """For each word, the compounds and abbreviations that the collection makes of it and its neighbours."""
        found: dict[str, list[str]] = {}
        for start, first in enumerate(typed[:MOST_WORDS]):
            for end in range(start + 2, min(start + abbreviations.LONGEST, len(typed)) + 1):
                run = typed[start:end]
                short = "" if first in STOP_WORDS else abbreviations.short_form(self.index.searcher, run)
                forms = [short, f"{short}s"] if short else []
                forms += ["".join(run)] if len(run) == 2 and not is_cjk(first) else []
                for form in filter(self.index.frequency, forms):
                    for word in run:
                        found.setdefault(word, []).append(form)
        return found

    def _is_coined(self, token: Sequence[str]) -> bool:
        """Whether these words, which were typed as one, look like a made-up name. Capitals say that they are."""
        name = "".join(token)
        if len(name) > LONGEST_NAME:
            return False
        is_capitals = len(name) > 2 and name.isalpha() and name.isascii() and name.upper() in self._as_typed
        return is_capitals or any(may_be_nickname(self.index, self.scope.expand(word)) for word in token)

    def _nicknamed(self, tokens: list[list[str]]) -> dict[str, dict[str, float]]:
        """For each word, the papers that it may be a name of. Beside other words, only a name in use is tried."""
        found: dict[str, dict[str, float]] = {}
        for token in tokens if len(tokens) < LOOKUP_WORDS else ():
            parts = tuple(words(" ".join(token)))
            name, named = "".join(parts), {}
            is_tried = len(tokens) == 1 or (len(name) > 3 and self.index.frequency(name) > 1)
            if is_tried and self._is_coined(token):
                # In a sorted list, the less likely guesses would not sink.
                named = dict(islice(self.scope.name(parts).bearers.items(), 1 if self.query.order else None))
            if self.index.searcher.doc_freq("name", code := code_name(name)):
                owners = self.index.best(term("name", code), _MOST_OWNERS)
                named = named | {owner.id: 1.0 for owner in owners}
            found |= dict.fromkeys(token, named)
        return found

    def _as_one(self, tokens: list[list[str]]) -> list[list[str]]:
        """Two words as one, if the collection runs them together as a name: cycle gan."""
        parts = [word for token in tokens for word in token]
        is_name = len(parts) == 2 and self.index.frequency(name := "".join(parts)) > 1
        is_name = is_name and self._is_coined([name])
        return (
            [parts] if is_name and (self._is_coined(parts) or self.scope.name((name,)).is_in_use) else tokens
        )

    def _seek(
        self,
        expansion: Expansion,
        field: str = "",
        *,
        last: bool,
        repeats: int = 1,
        nicknamed: dict[str, float] | None = None,
    ) -> Sought:
        word = expansion.word
        spellings = self._spellings.get(word, []) + ([self._digraphs[word]] if word in self._digraphs else [])
        noted: set[str] = set()
        if not field and self.scope.marked.notes.texts and len(word) > 2:
            noted = self._noted(word, typos=not expansion.papers)
        sought = self._seeker.sought(expansion, spellings, last=last)
        self.expansions.append(expansion)
        self.sought.append(
            sought._replace(field=field, repeats=repeats, nicknamed=nicknamed or {}, noted=noted)
        )
        return self.sought[-1]

    def _words(self, text: str, field: str) -> Match:
        """Match each word of a term that a near match must have too."""
        units = _units(text)[:MOST_WORDS]
        if field == Filter.NOTE:
            return combine(
                [worth(any_term("id", self._noted(w, typos=True)), 1) for w in words(" ".join(units))]
            )
        self._spellings |= self._other_spellings(units)
        expansions = list(map(self.scope.expand, units))
        if field != Filter.AUTHOR or all(self.index.searcher.doc_freq(field, unit) for unit in units):
            expansions, _ = self._read_as_typed(expansions)
        return combine(
            [self._seeker.match(self._seek(e, field, last=e.word == units[-1])) for e in expansions]
        )

    def _noted(self, word: str, *, typos: bool) -> set[str]:
        forms, papers = self.scope.marked.notes.with_word(word, typos=typos)
        self._forms.update(forms)
        return set(papers)

    def _group(self, group: tuple[Term, ...], *, excluded: bool = False) -> Match | None:
        options = [match for one in group if (match := self._term(one, excluded != one.negated)) is not None]
        return best_of(options) if options else None

    def _term(self, one: Term, excluded: bool) -> Match | None:
        """What a term matches; None if it does not restrict the papers. Parentheses may be what excludes it."""
        if one.inner:
            telling = [g for g in one.inner if not (_is_loose(g) and g[0].value.lower() in STOP_WORDS)]
            parts = [self._group(group, excluded=excluded) for group in telling or one.inner]
            if not (needed := [part for part in parts if part is not None]):
                return None
            match = combine(needed)
        elif one.name in ORDERING:
            return None
        elif one.name == Filter.SAVED:
            match = NOTHING if self._nested else saved(self.scope, one.value)
        elif (one.name, one.value) == (Filter.IS, "followed") and not self._nested:
            match = worth(combine(should=followed(self.scope).values()), 0)
        elif one.name in NARROWING:
            match = worth(filters.matching(self.scope, one.name, one.value), 0)
        elif not (sequence := words(one.value)[:MOST_WORDS]):
            return None
        elif not one.name and one.value in self._keys:
            match = self._keys[one.value]
        elif _is_address(one):
            match = self._link(one.value, sequence)
        elif one.name == Filter.AUTHOR and one.quoted and (person := self.scope.authors.matching(one.value)):
            self._runs += [] if excluded else [tuple(sequence)]
            match = worth(person, 0)
        elif one.quoted or excluded:
            match = self._exactly(one._replace(negated=excluded), sequence)
        else:
            match = self._words(one.value, one.name or "")
        return combine([worth(EVERYTHING, 0)], without=[match]) if one.negated else match

    def _exactly(self, one: Term, sequence: list[str]) -> Match:
        """A phrase, or an excluded word: that takes its other forms with it, but no guesses."""
        runs = [sequence]
        if one.name == Filter.AUTHOR and "," in one.value:
            runs.append(words(" ".join(reversed(one.value.split(",")))))
        if not one.quoted and len(sequence) == 1:
            runs += [[form] for form in family(self.index, sequence[0])]
        elif not one.quoted:
            runs.append(["".join(sequence)])
        for run in runs[:2] if one.quoted else ():  # Müller and Mueller are one spelling.
            spelt = [self._digraphs.get(word) or re.sub("(?<=[aou])e", "", word) for word in run]
            runs += [spelt] if spelt != run and len(run) > 1 else []
        if not one.negated:
            self._runs += [tuple(sequence)]
            for word in (word for word in sequence if word not in STOP_WORDS):
                rare = rarity(self.index.frequency(word), len(self.index))
                self.sought.append(
                    Sought(word, rare, {word: 1.0}, {word: 1.0}, field=one.name or "", is_exact=True)
                )
        fields = [field for field in TEXT_FIELDS if one.name in (None, field)]
        options = [
            Match.boost_query(phrase(f, run), 3 if f == "title" else 1) for f in fields for run in runs
        ]
        if one.name in (None, Filter.NOTE):
            options.append(any_term("id", self.scope.marked.notes.with_phrase(sequence)))
        return combine(should=options)

    def _link(self, link: str, sequence: list[str]) -> Match:
        """The paper that an address leads to; failing that, those that it begins or stands in."""
        if papers := self.index.with_id(link) or self.index.at_link(link):
            return any_term("id", self.index.ids(papers))
        begun = [starting("name", link_name(one)) for one in ids_in(link)]
        return combine(should=[*begun, phrase("abstract", sequence)])
