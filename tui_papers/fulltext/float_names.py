"""Names such as "figure 3": reads them from captions, from mentions in the text, and from what a user types."""

import re
from collections.abc import Container, Iterator
from itertools import pairwise

from tui_papers.fulltext.document import CONTINUED, Block, Document, Float, Mention
from tui_papers.fulltext.limits import Unreadable

_KINDS = {
    "fig": "figure",
    "sch": "figure",
    "tab": "table",
    "tbl": "table",
    "alg": "algorithm",
    "lis": "algorithm",
    "eq": "equation",
    "for": "equation",
}
# Words for floats that are counted apart from the others of their kind. The number keeps the word, as in "Scheme 1".
_OWN_SERIES = {"sch": "Scheme ", "lis": "Listing "}
_NUMBER = r"(?:[A-Z]{1,2}[.-]?)?\d{1,3}(?:\.\d{1,3}){0,2}|(?:[IVXL]{1,6}|[A-Z])\b"
_SERIES = r"(?P<series>supplementary |supplemental |extended data )?"
LABEL = re.compile(
    rf"(?i:{_SERIES}(?P<word>fig(?:ure|\.)?|tab(?:le|\.)|algorithm|scheme|listing)) ?(?P<number>{_NUMBER})"
)
# The start of a caption, unlike that of a sentence such as "Table 2 shows".
CAPTION = re.compile(rf"{LABEL.pattern}[a-z]?(?:(?P<mark> ?[:.|—–](?!\d)|,? (?={CONTINUED}))|$| (?=[^a-z]))")
_MENTION_WORD = re.compile(
    rf"(?i)\b{_SERIES}(?P<word>fig(?:ure)?s?|tab(?:le)?s?|tbls?|alg(?:o|orithm)?s?|schemes?|listings?"
    r"|eq(?:n|uation)?s?|formulas?)\.? ?"
)
_MENTIONED_NUMBER = re.compile(
    rf"\(?(?P<number>{_NUMBER})(?P<part>[a-zA-H]\b)?(?!\w)(?(part)|(?: ?\([a-h]\))?)(?:(?<=\w)\))?"
)
_SEPARATOR = re.compile(r",? (?:and|or|&) |, ?|(?P<range> ?[-–] ?| to )")
_BARE_EQUATION = re.compile(r"(?<![^ (])\((?P<number>(?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,3})?[a-z]?)\)")
_LEADS_TO_EQUATION = re.compile(
    r"(?i)\b(?:in|into|from|of|by|to|see|with|using|objective|loss|problem|inequality|constraint|bound) $"
)
_TYPED = re.compile(
    r"(fig(?:ure)?|tab(?:le)?|tbl|alg(?:orithm|o)?|eq(?:uation|n)?|formula|scheme|listing|[ftae])(.+)"
)
_MENTIONING_KINDS = ("paragraph", "item", "caption", "note")
_MAX_LISTED = 30  # numbers of one kind in an error message


def name_of(label: re.Match[str], number: str = "") -> str:
    """The name for a caption's or a mention's word, with its own number or else this one."""
    word, number = label["word"].lower(), number or label["number"]
    if label["series"] and number[0].isdecimal():
        number = ("ED" if label["series"][0] in "Ee" else "S") + number
    return f"{_KINDS.get(word[:3], 'equation')} {_OWN_SERIES.get(word[:3], '')}{number}"


def caption_name(text: str) -> str:
    """The name that a caption gives its float, or "" if it starts with none."""
    label = LABEL.match(text)
    return name_of(label) if label else ""


def mentions_in(text: str, names: Container[str]) -> Iterator[Mention]:
    """The mentions of these floats, such as "Fig. 3b" or each number of "Tables 2 and 3"."""
    for word in _MENTION_WORD.finditer(text):
        start, position, previous = word.start(), word.end(), ""
        while number := _MENTIONED_NUMBER.match(text, position):
            end = number.end() - (number[0].count(")") > number[0].count("("))
            spellings = (number["number"] + (number["part"] or ""), number["number"])
            name = next((name for spelling in spellings if (name := name_of(word, spelling)) in names), "")
            if previous.isdecimal() and number["number"].isdecimal():
                between = (name_of(word, str(n)) for n in range(int(previous) + 1, int(number["number"])))
                yield from (Mention(position - 1, position, other) for other in between if other in names)
            if name:
                yield Mention(start, end, name)
            separator = _SEPARATOR.match(text, end)
            # After a singular, a comma is more likely to start a clause, as in "In Table 2, 3 models fail".
            if not separator or (separator[0].strip() == "," and word["word"][-1] not in "sS"):
                break
            start = position = separator.end()
            previous = number["number"] if separator["range"] else ""


def with_mentions(document: Document) -> Document:
    """The document with its equations named, and with the mentions of its floats found."""
    named = list(map(_with_equation_name, document.blocks))
    names = {block.name for block in named}
    return document._replace(
        blocks=tuple(
            block._replace(mentions=_mentions(block, names)) if block.kind in _MENTIONING_KINDS else block
            for block in named
        )
    )


def _with_equation_name(block: Block) -> Block:
    if block.name or block.kind != "formula":
        return block
    return block._replace(name=equation_name(block.label))


def equation_name(label: str) -> str:
    """The name of the equation with a label such as "(4)", which may be empty."""
    return f"equation {label.strip('()[] ')}".rstrip()


def _mentions(block: Block, names: set[str]) -> tuple[Mention, ...]:
    found = [
        mention
        for mention in mentions_in(block.text, names)
        if not (block.kind == "caption" and mention.name == block.name)
    ]
    taken = [*found, *block.citations]
    for bare in _BARE_EQUATION.finditer(block.text):
        if (
            (name := equation_name(bare[0])) in names
            and _LEADS_TO_EQUATION.search(block.text, max(0, bare.start() - 12), bare.start())
            and not any(start < bare.end() and bare.start() < end for start, end, _ in taken)
        ):
            found.append(Mention(*bare.span(), name))
    return tuple(sorted(found))


def find(floats: list[Float], typed: str) -> Float:
    """The float that the user means by "Fig. 3", "table2" or the like. Raises `Unreadable`, naming those that exist."""
    wanted = _key(typed)
    for key in (wanted, re.sub(r"(?<=\d)[a-z]$", "", wanted)):  # A subfigure stands for its figure.
        for found in floats:
            if key and found.number and key == _key(found.name):
                return found
    listed = []
    for kind in dict.fromkeys(_KINDS.values()):
        if numbers := list(dict.fromkeys(f.number for f in floats if f.kind == kind and f.number)):
            more = ", …" if len(numbers) > _MAX_LISTED else ""
            listed.append(f"{kind} {', '.join(numbers[:_MAX_LISTED])}{more}")
    existing = f"it has {'; '.join(listed)}" if listed else "no numbered figure, table or equation was found"
    raise Unreadable(f'the paper has no "{typed[:60]}"; {existing}')


def _key(name: str) -> str:
    """A spelling that the ways to write one name share, such as "figure3" for "Fig. (III)"."""
    if not (typed := _TYPED.fullmatch(re.sub(r"[\s:#_()\"'-]|\.(?!\d)|(?<!\d)\.", "", name.lower()))):
        return ""
    word, number = typed.groups()
    kind = next(kind for start, kind in _KINDS.items() if start.startswith(word[:3]) or word[:2] == start)
    if re.fullmatch("[ivx]+", number):
        digits = [{"i": 1, "v": 5, "x": 10}[letter] for letter in number]
        number = str(sum(-a if a < b else a for a, b in pairwise([*digits, 0])))
    return kind + _OWN_SERIES.get(word[:3], "").strip().lower() + number
