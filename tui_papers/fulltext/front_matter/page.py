"""One of a PDF's first pages as lines of text, and the tests of position and wording that its readers share.

Positions are in points from the page's top left, so a larger `baseline` is lower. An em is a line's font size.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from tui_papers.fulltext.pdf.hyphens import LineJoiner
from tui_papers.fulltext.pdf.lines import TextLine, lines_of
from tui_papers.fulltext.pdf.pages import PdfPage
from tui_papers.fulltext.pdf.scripts import SCRIPT_RATIO
from tui_papers.fulltext.pdf.words import Word
from tui_papers.text.markup.styles import unstyled

FOOTNOTE_SIGNS = "*∗⋆★☆✩✰†‡§¶‖∥♠♡♢♣♦♥◇⋄♯♮♭✉#"
_FIRST_HEADING = re.compile(r"(?i)(?:(?:1|I)\b[.:|\s]*)?(?:introduction|introducci.n|einleitung)\b(?! to )")
_NUMBERED_HEADING = re.compile(r"(?:1|I)\.?\s+[A-Z][^.,@]{3,50}$")
_MIN_NUMBERED_LINES = 8


class FrontPage:
    """A page's lines in the order in which they are drawn, without a manuscript's line numbers."""

    def __init__(self, page: PdfPage, raw_text: str) -> None:
        self.height = page.height
        self.raw_text = raw_text  # also has the rotated text, such as arXiv's stamp
        page.words = _without_line_numbers(page.words)
        self.lines = [line for line in lines_of(page, 0) if line.text.strip()]

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def body_size(self) -> float:
        """The font size of most of the text."""
        sizes: Counter[float] = Counter()
        for line in self.lines:
            sizes[line.size] += len(line.text)
        return max(sizes, key=sizes.__getitem__, default=0.0)

    @cached_property
    def ordinary_words(self) -> set[str]:
        """The words that the page's sentences have in lower case, and which are thus unlikely to be names."""
        return set(re.findall(r"(?<= )[a-z]{3,}(?=[ .]\s|,? [a-z])", self.text))

    @cached_property
    def joiner(self) -> LineJoiner:
        return LineJoiner(self.lines)

    def joined(self, lines: Sequence[TextLine]) -> str:
        """The lines as one text, without the hyphens of line breaks."""
        return " ".join(unstyled(self.joiner(lines)).split())

    def below(self, line: TextLine) -> list[TextLine]:
        """The lines that are lower on the page than this one, from the top down."""
        lower = (other for other in self.lines if other.baseline > line.baseline + line.size / 2)
        return sorted(lower, key=lambda other: (round(other.baseline), other.left))


def _without_line_numbers(words: list[Word]) -> list[Word]:
    """Drop the numbers that stand left or right of all other text, if there is a column of them."""
    text_words = [word for word in words if not word.text.isdecimal()]
    if len(words) - len(text_words) < _MIN_NUMBERED_LINES or not text_words:
        return words
    lefts, rights = sorted(word.left for word in text_words), sorted(word.right for word in text_words)
    outliers = len(text_words) // 50  # A header may reach into the margin.
    left, right = lefts[outliers], rights[-1 - outliers]
    remaining = [
        word for word in words if not (word.text.isdecimal() and (word.right < left or word.left > right))
    ]
    return remaining if len(words) - len(remaining) >= _MIN_NUMBERED_LINES else words


def letters_only(text: str) -> str:
    """The text's letters and digits in lower case and without accents, for comparing two spellings."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).casefold()


def overlap(one: TextLine, other: TextLine) -> bool:
    """Whether two lines share some of the page's width."""
    return one.left < other.right and other.left < one.right


def is_directly_below(line: TextLine, above: TextLine, ems: float = 1.6) -> bool:
    """Whether the line's baseline is at most so many ems under that of the line above."""
    return 0.5 * line.size < line.baseline - above.baseline <= ems * line.size and overlap(line, above)


def is_superscript(word: Word, line: TextLine) -> bool:
    return word.size < line.size * SCRIPT_RATIO and line.baseline - word.baseline > 0.12 * line.size


def is_sentence_like(text: str) -> bool:
    """Whether most of a long text's words are in lower case, unlike those of names and addresses."""
    words = text.split()
    if len(words) < 6:
        return len(re.findall("[\u3040-\u9fff]", text)) > 20
    return sum(word[0].islower() and "@" not in word and len(word) > 1 for word in words) > 0.55 * len(words)


def is_long_line_of_words(line: TextLine) -> bool:
    """Whether the line looks like a full line of running text."""
    return len(line.text) > 28 and line.text.count(" ") > 2 and line.word_share > 0.5


def starts_the_body(line: TextLine) -> bool:
    """Whether the line is the heading of a paper's first section."""
    if _FIRST_HEADING.match(line.text):
        return not line.text[0].islower() and (len(line.text) < 50 or line.text[0] == "1")
    return bool(_NUMBERED_HEADING.match(line.text)) and (line.font.bold or line.text.isupper())
