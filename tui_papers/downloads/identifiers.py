"""Finds the DOIs and PubMed ids in what the user has typed or saved, and turns them into source specs.

The ids of one site become one spec, such as `doi:10.1000/a,10.1000/b`.
"""

import re
from collections.abc import Iterable
from itertools import islice
from string import punctuation
from urllib.parse import quote, unquote

from tui_papers.core.errors import SourceError
from tui_papers.core.progress import MessageCallback
from tui_papers.readers.limits import UnreadableInput
from tui_papers.readers.open_text import TextSource

MAX_IDS = 10_000  # in one list

_SAMPLE_LINES = 200  # lines that decide whether a file is a list of ids
_BARE_PMID = r"[1-9]\d{4,8}"  # A shorter number is more likely a year or a row number.
# A DOI may hold a comma or a semicolon, so these end it only before a space or another id.
_SEPARATOR_BEFORE_ID = (
    rf"[,;]+(?:[\s\"]|$|10\.\d{{4,9}}/|doi\b|https?:|pmid|pubmed|arxiv|{_BARE_PMID}(?![^\s,;]))"
)
_DOI = rf"10\.\d{{4,9}}(?:\.\d+)*(?:/|%2f)(?:(?!{_SEPARATOR_BEFORE_ID})[^\s\"])+"
_ID = re.compile(
    rf"""[\s,;"'<\[(]*+(?:
        (?:doi:?\s*)?(?:https?://)?(?:dx\.|www\.)?doi\.org/(?P<link>{_DOI})
      | (?:doi:?\s*)?(?P<doi>{_DOI})
      | (?:https?://)?(?:pubmed\.ncbi\.nlm\.nih\.gov|(?:www\.)?ncbi\.nlm\.nih\.gov/pubmed)/
        (?P<page>\d{{1,9}})/?(?:[?\#]\S*)?
      | (?:pmid|pubmed):?\s*(?P<pmids>\d{{1,9}}(?:,\s*\d{{1,9}}(?![.\d]))*)
      | (?P<pmid>{_BARE_PMID})(?:\.0)?
      | (?:arxiv:\s*|https?://arxiv\.org/abs/)(?P<arxiv>\d{{4}}\.\d{{4,5}}(?:v\d+)?)
    )(?![\w/])[\s,;."'>\])]*+""",
    re.I | re.X,
)
# In a file, this could be any decimal number, so it counts only when it is typed.
_BARE_ARXIV_ID = re.compile(r"\d\d(?:0[1-9]|1[0-2])\.\d{4,5}(?:v\d+)?")
_BULLET = re.compile(r"(?:\d{1,5}[.)]|[-*•])\s+")
_Id = tuple[str, str]  # a source's prefix, and the id


def escaped_doi(doi: str) -> str:
    """A DOI as it is written in a spec: in lower case, and with its commas escaped, since commas separate DOIs."""
    return quote(doi.lower(), safe=re.sub('[,%"]', "", punctuation))


def in_text(text: str) -> list[str]:
    """The sources for a text that is nothing but ids; otherwise none."""
    if all(map(_BARE_ARXIV_ID.fullmatch, parts := re.split(r"[\s,;]+", text.strip()))):
        return ["arxiv:" + ",".join(parts)]
    return _source_specs(_ids(text))


def in_file(path: str, encoding: str | None, warn: MessageCallback) -> list[str]:
    """The sources for a file that lists ids, perhaps under a heading; otherwise none."""
    try:
        with open(path, "rb") as stream:
            numbered = TextSource(stream, encoding, lambda _: None).lines(cut=True)
            lines = ((n, text) for n, line in numbered if (text := line.strip(" \t,;")) and text[0] != "#")
            first = list(islice(lines, _SAMPLE_LINES))
            if not _lists_ids([text for _, text in first]):
                return []
            found = [(number, text, _ids(text)) for number, text in (*first, *islice(lines, 2 * MAX_IDS))]
    except (OSError, UnreadableInput):  # Reading it as papers will say what is wrong.
        return []
    sources = _source_specs(one for *_, ids in found for one in ids)
    for number, text, ids in found:
        if sources and not ids and (number > first[0][0] or "10." in text):
            warn(f"{path}:{number}: skipped {text[:80]!r}, which is no DOI or PubMed id")
    return sources


def _lists_ids(lines: list[str]) -> bool:
    """Whether the lines are mostly bare ids. A list of titles, each with its link, is not."""
    non_id_lines = [text for text in lines if not _ids(text)]
    id_line_count = len(lines) - len(non_id_lines)
    has_heading = (
        bool(non_id_lines)
        and non_id_lines[0] == lines[0]
        and (id_line_count > len(non_id_lines) or " " not in lines[0])
    )
    if has_heading:
        del non_id_lines[0]
    return (
        id_line_count > len(non_id_lines) and sum(" " in text for text in non_id_lines) <= id_line_count / 5
    )


def _ids(text: str) -> list[_Id]:
    """The ids in a line, or none if it holds anything else."""
    found: list[_Id] = []
    position = bullet.end() if (bullet := _BULLET.match(text)) else 0
    while position < len(text):
        if not (match := _ID.match(text, position)):
            return []
        position, value = match.end(), match[match.lastgroup or 0]
        if match.lastgroup in ("link", "doi"):
            bare = re.split("[?#](?=.)", value)[0].rstrip("/") if match["link"] else value
            found.append(("doi", escaped_doi(_without_trailing_punctuation(unquote(bare)))))
        elif match["arxiv"]:
            found.append(("arxiv", value))
        else:
            found += [("pmid", str(int(number))) for number in value.split(",")]
    return found


def _without_trailing_punctuation(doi: str) -> str:
    """A DOI without the full stop, quote or bracket that followed it in the text."""
    doi = doi.rstrip(".'")
    opening = {")": "(", "]": "[", ">": "<"}.get(doi[-1:])
    return doi[:-1] if opening and doi.count(doi[-1]) > doi.count(opening) else doi


def _source_specs(ids: Iterable[_Id]) -> list[str]:
    by_site: dict[str, dict[str, None]] = {}
    for prefix, value in ids:
        by_site.setdefault(prefix, {})[value] = None
    if sum(map(len, by_site.values())) > MAX_IDS:
        raise SourceError(f"the list has over {MAX_IDS:,} ids; export the papers from their database instead")
    if by_site.keys() <= {"arxiv"}:  # `sites/arxiv.py` or the readers understand these without help.
        return []
    return [f"{prefix}:{','.join(values)}" for prefix, values in by_site.items()]
