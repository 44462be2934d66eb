"""Finds the authors' names under a title.

The first line of names fixes their font and size. Other lines count if they are set the same way and read as names,
so that affiliations, addresses and a margin's list of editors stay out.

A "row" is a line split into pieces that may each be a name. The "byline" is all the names with their lines. A "mark"
is a footnote mark, and text is "set" in a font and size. Multiples of a line's `size` are ems.
"""

import re
import unicodedata
from itertools import islice, pairwise, takewhile, zip_longest
from typing import NamedTuple

from tui_papers.fulltext.doubts import UNKNOWN_GLYPH
from tui_papers.fulltext.front_matter.abstract import is_abstract_label
from tui_papers.fulltext.front_matter.page import (
    FOOTNOTE_SIGNS,
    FrontPage,
    is_directly_below,
    is_sentence_like,
    is_superscript,
    letters_only,
    overlap,
    starts_the_body,
)
from tui_papers.fulltext.pdf.fonts import LINE_END_HYPHEN
from tui_papers.fulltext.pdf.lines import TextLine
from tui_papers.fulltext.pdf.scripts import SCRIPT_RATIO
from tui_papers.fulltext.pdf.words import Word
from tui_papers.text.english import word_set
from tui_papers.text.names import SUFFIXES, is_organisation, is_particle

_MAX_LINES_BEFORE = 4  # between the title and the first name, such as a subtitle
_MAX_WORDS = 5  # in a name, without its particles
_MIN_SPACE_EMS = 0.16  # ems; a narrower gap is no space
_OTHER_PARTICLES = word_set("y e i las los ben dal dei op zu vom af av")
_FOOTNOTE_MARK, _WIDE_GAP = "\x1e", "\x1f"  # stand for a footnote mark and a wide space in a line's text
_INSTITUTION = re.compile(
    r"(?i)\b(?:univ|institu|istitut|d[eé]part[ae]?m|dipartim|dept\b|labora|labs?\b|school|college|facult|academ"
    r"|hospital|clinic|cent(?:er|re|ro|rum)\b|research|corporation|compan|foundation|division|observator|museum"
    r"|politec|polytec|[eé]cole\b|hochschule|(?:inc|ltd|llc|gmbh|corp)\b)"
)
_NON_NAME_WORDS = word_set("""
    the of for in on at with from by via using is are as into towards through under over between about not
    how what why when we our this that these your all its without
    abstract introduction summary keywords contents article paper papers review letter report chapter section part
    volume vol issue journal proceedings conference workshop symposium press edition version draft preprint thesis
    received accepted revised published submitted available online open access original copyright editor editors
    edited reviewed corresponding correspondence author authors anonymous affiliation affiliations address email
    e-mail name surname member fellow student professor supervisor advisor equal contribution submission manuscript
    january february march july september october november december figure table appendix supplementary
    science sciences scientific engineering technology technologies technical computer computing mathematics physics
    chemistry biology medicine medical health economics business statistics psychology systems system data
    learning machine intelligence artificial neural networks deep models model language vision theory analysis
    methods method study studies approach design software digital national international federal state applied
    advanced general natural social electrical energy materials media robotics security services solutions tech
    google deepmind microsoft facebook meta amazon openai nvidia ibm intel adobe apple alibaba tencent baidu huawei
    samsung bytedance anthropic salesforce yahoo mit eth epfl inria cnrs cern nasa kaist ieee acm uc elsevier
    stanford berkeley harvard oxford cambridge princeton mellon caltech
    street road avenue drive campus building box city view usa uk united states kingdom republic new
    china japan korea germany italy spain canada australia india brazil russia switzerland netherlands sweden
    singapore taiwan austria belgium denmark finland norway poland portugal mexico zealand africa country
    beijing shanghai tokyo seoul zurich california
""")
# Those of the words above that people also have as their first or their last name.
_ALSO_GIVEN_NAMES = word_set("deep in the on how india china meta")
_ALSO_FAMILY_NAMES = word_set("""
    march street box press new how on over apple mellon berkeley oxford stanford
    spain canada brazil poland portugal denmark
""")
_PLACES = re.compile(
    r"(?i)(?:hong kong|san \w+|los \w+|palo alto|menlo park|ann arbor|tel aviv|santa \w+|carnegie mellon"
    r"|.* (?-i:AI))$"
)
_COMMON_WORD_SUFFIX = re.compile(
    r"[a-z]{3}(?:tions?|sions?|(?<!cle)ments?|ology|ities|ical|ness|ized|ative)$"
)
_DEGREE = (
    r"Ph\.? ?D|M\.? ?D|[MB]\.?Sc?|[MB]\.?A|M\.?P\.?H|M[HPM]Sc?|MBA|MSCE|MBBS|MB|[MB]B?ChB?|[DM]\.?Phil|DrPH|PharmD|DSc"
    r"|ScD|DVM|DDS|R\.?N|(?:[MF]\.?R\.?|FA)(?:[A-Z]\.?){2,4}(?:Path|Psych)?|M\.B|Ch\.B"
)
_CREDENTIALS = re.compile(
    r"(?:(?:Life|Senior|Student|Graduate|Associate|Member|Fellow) ?)+|IEEE|ACM|OSA|ASCE|ASME|AIAA|et al\.?"
    rf"|(?:(?:{_DEGREE})\.? ?)+"
)
_TRAILING_DEGREES = re.compile(rf"(?<=[a-z])(?: (?:{_DEGREE})\.?| et al\.?)+$")
# What may stand among names without being one: "by", addresses, brackets, ordinals and titles.
_ASIDES = re.compile(
    r"^(?i:by|par|authors?:|author\(s\):)\s|\{[^}]*\}?\S*|\S*@\S*|https?:\S*|\([^)]*\)|\[[^\]]*\]"
    r"|\b\d(?:st|nd|rd|th)\b|\b(?:Dr|Prof|Sir)\b\.?"
)
_SEPARATOR = re.compile(
    rf"[,;&·•|⋅{_FOOTNOTE_MARK}{_WIDE_GAP}]|(?<!\w)(?:and|AND|und|et(?! al))(?!\w)|(?<=\w\w) \. |(?<=[^\W\d]{{2}})\d\b"
)
_INITIALS = re.compile(r"(?:-?[^\W\d_]\.)+-?[^\W\d_]?|[^\W\d_]")
_NAME_WORD = re.compile(r"[^\W\d_]+(?:[-‐'’][^\W\d_]+)*\.?")


class Byline(NamedTuple):
    names: tuple[str, ...] = ()
    lines: tuple[TextLine, ...] = ()


class _Row(NamedTuple):
    """A line, split where one name may end and the next begin."""

    line: TextLine
    pieces: list[str]
    has_author_marker: (
        bool  # It has a footnote mark, an e-mail address or an affiliation, as a town does not.
    )
    may_wrap: (
        bool  # It is a list that stops without a separator, so its last name may go on in the next line.
    )

    @property
    def first_word(self) -> Word:
        """The word that its first piece starts with, which shows how names are set."""
        start = self.pieces[0][:1] if self.pieces else ""
        words = (
            word for word in self.line.words if word.text[0] == start and not is_superscript(word, self.line)
        )
        return next(
            (word for word in words if not _CREDENTIALS.fullmatch(word.text.strip(","))), self.line.words[0]
        )


def byline_under(title_end: TextLine, page: FrontPage) -> Byline:
    """The authors that are named between this last line of a title and the abstract."""
    region = list(takewhile(lambda line: not _ends_the_names(line, title_end), page.below(title_end)))
    if not (first := _first_row(region, title_end, page)):
        return Byline()
    byline_region = {line for line in region if line.baseline > first.line.baseline - first.line.size}
    rows = [
        row
        for line in page.lines
        if line in byline_region and _has_byline_style(row := _split_into_row(line), first)
    ]
    _join_wrapped_names(rows, page)
    names: list[str] = []
    name_lines: list[TextLine] = []
    for index, row in enumerate(rows):
        row_names = _names_in(row, page) or _lone_doubtful_name(row, first, page)
        above = next(
            (other for other in reversed(rows[:index]) if is_directly_below(row.line, other.line)), None
        )
        if row_names and not (above and _is_address(row, above, above.line in name_lines)):
            names += row_names
            name_lines.append(row.line)
    return Byline(tuple(dict.fromkeys(map(_tidy_name, names))), tuple(name_lines))


def is_list_of_names(line: TextLine, page: FrontPage) -> bool:
    """Whether the line has several names, or one with a footnote mark or an initial."""
    row = _split_into_row(line)
    names = _names_in(row, page)
    return len(names) > 1 or (bool(names) and (row.has_author_marker or "." in names[0]))


def names_in_properties(authors: str, page: FrontPage) -> tuple[str, ...]:
    """The names in a PDF's Author property, if the page has them all. Often the property names a typist."""
    names = [" ".join(name.split()) for name in _SEPARATOR.split(authors) if name.strip()]
    text = letters_only(page.text[:3000]) if names else ""
    are_shown = all(_is_name(name, page) and letters_only(name) in text for name in names)
    return tuple(map(_tidy_name, names)) if are_shown else ()


def _ends_the_names(line: TextLine, title_end: TextLine) -> bool:
    if is_abstract_label(line) or starts_the_body(line):
        return True
    is_far = line.baseline - title_end.baseline > 3 * title_end.size
    is_paragraph = len(line.text) > 45 and is_sentence_like(line.text) and not _INSTITUTION.search(line.text)
    return is_far and is_paragraph and overlap(line, title_end) and "@" not in line.text


def _first_row(region: list[TextLine], title_end: TextLine, page: FrontPage) -> _Row | None:
    """The first of the lines near the title that has names. Small print in a margin does not count."""
    near = (
        line
        for line in region
        if line.baseline - title_end.baseline < page.height / 4
        and not (line.right < title_end.left and line.size < 0.85 * page.body_size)
    )
    rows = list(map(_split_into_row, islice(near, _MAX_LINES_BEFORE + 1)))
    for row, following in zip_longest(rows, rows[1:]):
        if not _names_in(row, page):
            continue
        if following and not is_list_of_names(row.line, page) and following.line.size < row.line.size:
            is_subtitle = len(_names_in(following, page)) > (1 if following.has_author_marker else 2)
            if is_subtitle and not is_superscript(following.line.words[0], following.line):
                continue
        return row
    return None


def _has_byline_style(row: _Row, first: _Row) -> bool:
    """Whether the row has the font and size of the first row of names, and is neither in a margin nor a footnote."""
    ours, theirs, line = row.first_word, first.first_word, row.line
    has_same_font = ours.font == theirs.font or not ours.text.isascii() or not theirs.text.isascii()
    is_in_margin = (
        line.right < first.line.left and len(first.line.text) > 50 and line.baseline > first.line.baseline + 2
    )
    is_affiliation = (
        is_superscript(line.words[0], line)
        and not is_superscript(first.line.words[0], first.line)
        and not re.search(r",| and ", line.text[:8])
    )
    return abs(ours.size - theirs.size) < 0.3 and has_same_font and not is_in_margin and not is_affiliation


def _split_into_row(line: TextLine) -> _Row:
    """Split the line at separators, marks and wide spaces, and drop e-mail addresses, asides and degrees."""
    words = _without_smaller_affiliation(line)
    text = _with_marks_and_gaps(words, line)
    has_author_marker = _FOOTNOTE_MARK in text or "@" in text or len(words) < len(line.words)
    text = _ASIDES.sub(" ", re.sub(rf"(?:^|(?<={_WIDE_GAP}))\d+\.? ", "", text))
    parts = [_TRAILING_DEGREES.sub("", " ".join(part.split())) for part in _SEPARATOR.split(text)]
    pieces = [
        part for part in parts if re.search(r"[^\W\d_]{2}|[A-Z]\.", part) and not _CREDENTIALS.fullmatch(part)
    ]
    return _Row(line, _with_suffixes_joined(pieces), has_author_marker, "," in text and bool(parts[-1]))


def _with_marks_and_gaps(words: list[Word], line: TextLine) -> str:
    """The words' text, with placeholders for footnote marks and wide gaps, and small capitals in lower case."""
    text, right, max_space = "", line.left, _widest_space(line)
    for word in words:
        gap, right = word.left - right, word.right
        if is_superscript(word, line):
            text += "" if re.fullmatch("st|nd|rd|th", word.text) else _FOOTNOTE_MARK
            continue
        is_small_capitals = word.size < line.size * SCRIPT_RATIO and gap < 0.1 * line.size
        is_spaced = gap > _MIN_SPACE_EMS * line.size or (word.spaced and gap > 0.05 * line.size)
        text += f" {_WIDE_GAP}" if gap > max_space else " " if is_spaced else ""
        text += word.text.lower() if is_small_capitals else word.text
    return re.sub(
        rf"[{FOOTNOTE_SIGNS}]|(?<!\w){UNKNOWN_GLYPH}(?!\w)",
        _FOOTNOTE_MARK,
        unicodedata.normalize("NFC", text),
    )


def _widest_space(line: TextLine) -> float:
    """The widest gap, in points, that can lie within a name in this line."""
    gaps = (after.left - before.right for before, after in pairwise(line.words))
    narrowest = min((gap for gap in gaps if gap > _MIN_SPACE_EMS * line.size), default=0)
    widest = max(0.42 * line.size, min(1.7 * narrowest, 0.9 * line.size))
    commas = sum(word.text.count(",") for word in line.words if not is_superscript(word, line))
    return 2 * max(line.size, widest) if commas > 1 else widest  # A list with commas may be justified.


def _without_smaller_affiliation(line: TextLine) -> list[Word]:
    """The line's words, up to where it goes on in smaller type after a comma."""
    size = line.words[0].size
    for index, (word, following) in enumerate(pairwise(line.words), 1):
        is_smaller = following.size < 0.93 * size and not is_superscript(following, line)
        if is_smaller and word.text.endswith(",") and following.text.istitle():
            rest = (one for one in line.words[index:] if one.text.isalpha())
            if all(one.size < 0.93 * size for one in rest):
                return line.words[:index]
    return line.words


def _with_suffixes_joined(pieces: list[str]) -> list[str]:
    joined: list[str] = []
    for piece in pieces:
        if joined and piece.rstrip(".") in SUFFIXES:
            joined[-1] += f" {piece}"
        else:
            joined.append(piece)
    return joined


def _join_wrapped_names(rows: list[_Row], page: FrontPage) -> None:
    """Move the start of a name that a line break divides to the row that has its end."""
    for index in range(1, len(rows)):
        row, following = rows[index - 1], rows[index]
        if (
            row.may_wrap
            and row.pieces
            and following.pieces
            and is_directly_below(following.line, row.line, 2.2)
        ):
            start, end = row.pieces[-1], following.pieces[0]
            name = (
                start[:-1] + end if start.endswith(LINE_END_HYPHEN) and end[0].islower() else f"{start} {end}"
            )
            name = re.sub(f"[-{LINE_END_HYPHEN}] ", "-", name)
            is_one_list = (
                len(following.pieces) > 1 or following.has_author_marker or not _is_name(start, page)
            )
            is_one_list = is_one_list and not any(map(_INSTITUTION.search, row.pieces))
            if is_one_list and _is_name(name, page) and not (_is_name(start, page) and _is_name(end, page)):
                following.pieces[0] = name
                row.pieces.pop()
                rows[index] = following._replace(has_author_marker=True)  # It continues the list of names.


def _names_in(row: _Row, page: FrontPage) -> list[str]:
    """The row's names, or none if it is something else. An affiliation may follow them on the same line."""
    pieces = list(takewhile(lambda piece: not _INSTITUTION.search(piece), row.pieces))
    names = _names_among(pieces, row, page)
    if not names or (names[0] != pieces[0] and len(names) < 3):
        return []
    if 2 * len(names) > len(pieces):
        return names
    is_set_apart = (
        len({word.size for word in row.line.words if word.text.isalpha()}) > 1 or len(row.line.fonts) > 1
    )
    return list(takewhile(lambda piece: piece in names, pieces)) if is_set_apart else []


def _names_among(pieces: list[str], row: _Row, page: FrontPage) -> list[str]:
    """The pieces that are names. One that would be in doubt alone, such as "James March", counts among others."""
    certain = {piece for piece in pieces if _is_name(piece, page)}
    is_list = len(certain) > 1 or row.has_author_marker or re.search(r" (?:and|&) ", row.line.text)
    if not (certain and is_list):
        return [piece for piece in pieces if piece in certain]
    likely = certain | {piece for piece in pieces if _is_name(piece, page, is_among_names=True)}
    # Where affiliations alternate with the names, one of them ends the row.
    has_only_people = {row.pieces[0], row.pieces[-1]} <= likely and len(likely) >= len(pieces) - 1
    return [piece for piece in pieces if piece in likely or (has_only_people and _may_be_name(piece))]


def _lone_doubtful_name(row: _Row, first: _Row, page: FrontPage) -> list[str]:
    """The row's only name, if it has a common word but stands beside the first author or has an author's mark."""
    is_placed_as_author = row.has_author_marker or abs(row.line.baseline - first.line.baseline) < 2
    if is_placed_as_author and len(row.pieces) == 1 and _is_name(row.pieces[0], page, is_among_names=True):
        return row.pieces
    return []


def _may_be_name(text: str) -> bool:
    """Whether text between two names can be a name of a rarer form, such as "Mausam" or "Karthik R"."""
    words = text.split()
    return (
        len(words) <= _MAX_WORDS
        and text.istitle()
        and all(_NAME_WORD.fullmatch(word) for word in words)
        and any(len(word.rstrip(".")) > 2 for word in words)
        and not any(_is_common_word(word.lower()) for word in words)
        and not is_organisation(text)
    )


def _is_common_word(word: str) -> bool:
    return word in _NON_NAME_WORDS or bool(_COMMON_WORD_SUFFIX.search(word))


def _is_address(row: _Row, above: _Row, is_above_names: bool) -> bool:
    """Whether a row that reads as names is rather a place or a firm, set like the row right above it."""
    if row.has_author_marker or any(re.search(r"\b[A-Z]\.", piece) for piece in row.pieces):
        return False
    if not is_above_names:
        return True
    if re.search(r"(?i)^(?:and|&) ", row.line.text) or re.search(r"(?:,|\band|&)$", above.line.text):
        return False
    if " and " in above.line.text.lower() and " and " not in row.line.text.lower():
        return True  # The list has ended.
    is_list_without_commas = (
        len(above.pieces) > 1 and "," not in above.line.text and not above.has_author_marker
    )
    return len(row.pieces) == 1 and not is_list_without_commas and len(row.line.fonts) == 1


def _is_name(text: str, page: FrontPage, *, is_among_names: bool = False) -> bool:
    """Whether the text reads as a person's name, with the given names or initials first.

    A common word that is also a name is allowed among other names, or with a middle initial.
    """
    words = re.sub(r"\.(?=[^\W\d_]{2})", ". ", text).split()
    words = [word for word in words if word.rstrip(".") not in SUFFIXES]
    non_particles = [
        word for word in words if not (word.islower() and (is_particle(word) or word in _OTHER_PARTICLES))
    ]
    full_words = [word for word in non_particles if not _INITIALS.fullmatch(word)]
    if not (
        2 <= len(non_particles) <= _MAX_WORDS
        and full_words
        and words[-1] == full_words[-1]
        and words[0] == non_particles[0]
    ):
        return False
    if not all(
        _NAME_WORD.fullmatch(word) and re.sub("^(?:d['’]|[ae]l-)", "", word)[0].isupper()
        for word in full_words
    ):
        return False
    lower_case = [word.lower().rstrip(".") for word in full_words]
    suspects = lower_case
    if is_among_names or (len(full_words) > 1 and len(non_particles) > len(full_words)):
        if lower_case[0] in _ALSO_GIVEN_NAMES:
            suspects = lower_case[1:]
        elif lower_case[-1] in _ALSO_FAMILY_NAMES:
            suspects = lower_case[:-1]
    if any(map(_is_common_word, suspects)):
        return False
    is_phrase = len(full_words) == len(non_particles) and all(
        word in page.ordinary_words for word in lower_case
    )
    return not (
        is_phrase or (non_particles[0] == "A" and len(full_words) > 1) or _is_institution_or_place(text)
    )


def _is_institution_or_place(text: str) -> bool:
    return bool(_INSTITUTION.search(text) or is_organisation(text) or _PLACES.match(text))


def _tidy_name(name: str) -> str:
    """The name with a space after each initial, and with words that are all capitals in their usual case."""
    words = re.sub(r"\.(?=[^\W\d_]{2})", ". ", re.sub(r"(?<=\w{3})\.$", "", name)).split()
    is_all_capitals = words[-1].isupper()

    def cased(word: str, is_inner: bool) -> str:
        if not word.isupper() or word in SUFFIXES or (len(word) < 4 and not is_all_capitals):
            return re.sub("^Mc([A-Z]+)$", lambda found: f"Mc{found[1].title()}", word)
        if is_inner and is_particle(word.lower()):
            return word.lower()
        return re.sub(r"^Mc(\w)", lambda found: f"Mc{found[1].upper()}", word.title())

    return " ".join(cased(word, 0 < index < len(words) - 1) for index, word in enumerate(words))
