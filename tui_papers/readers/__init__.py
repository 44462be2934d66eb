"""Turns the bytes of a paper list, in any format that it knows, into records."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, BinaryIO

from tui_papers.errors import SourceError, cause
from tui_papers.paper import Record
from tui_papers.readers.limits import DEEPEST_NESTING, MOST_SKIPPED, Entry, Refusal

if TYPE_CHECKING:
    from tui_papers.readers.decoding import Source

__all__ = ["FORMATS", "read"]

# Each is a module with `entries(source)`, loaded on first use.
_READERS = {
    "text": "prose",
    "arxiv-mail": "mail",
    "bibtex": "bibtex",
    "ris": "tagged",
    "medline": "tagged",
    "wos": "tagged",
    "endnote": "tagged",
    "refworks": "tagged",
    "cochrane": "tagged",
    "csv": "tables",
    "tsv": "tables",
    "xlsx": "tables",
    "json": "json_values",
    "jsonl": "json_values",
    "xml": "xml_elements",
}
FORMATS: tuple[str, ...] = tuple(_READERS)
_READERS |= {"yaml": "yaml_values", "noteexpress": "tagged", "cnki": "tagged"}  # told only from the content


def read(
    stream: BinaryIO,
    name: str,
    warn: Callable[[str], None],
    *,
    input_format: str | None = None,
    encoding: str | None = None,
) -> Iterator[Record]:
    """The papers in a seekable file, in its order; `warn` hears once of each record that is skipped.

    Raises SourceError, perhaps after some records, if the file is no paper list or is over a limit.
    """
    from tui_papers.readers.decoding import Source
    from tui_papers.readers.detection import detect
    from tui_papers.text import one_line

    def skipped(line: int, why: str) -> None:
        warn(one_line(f"{name}:{line}: skipped {why}"))

    try:
        if input_format is not None and input_format not in FORMATS:
            raise Refusal(f"{input_format!r} is not a format; choose one of {', '.join(FORMATS)}")
        source = Source(stream, encoding)
        source.format = detect(source, input_format)
        reader = import_module(f"{__name__}.{_READERS[source.format]}")
        yield from _records(reader.entries(source), source, skipped)
    except Refusal as refusal:
        raise SourceError(one_line(f"{name}: {refusal}")) from None
    except RecursionError:
        deep = f"is nested over {DEEPEST_NESTING} levels deep, as no paper list is"
        raise SourceError(one_line(f"{name}: {deep}; check that it is the right file")) from None


def _records(
    entries: Iterable[Entry], source: "Source", skipped: Callable[[int, str], None]
) -> Iterator[Record]:
    from tui_papers.readers.records import record_from

    # Held until a paper follows, so that a file with none gets one error and no warnings.
    held: list[tuple[int, str]] = []
    found = False
    for line, entry in entries:
        try:
            record = entry if isinstance(entry, str) else record_from(entry)
        except Refusal as refusal:
            record = f"a record: {refusal}"
        if isinstance(record, Record):
            while held:
                skipped(*held.pop(0))
            found = True
            yield record
            continue
        held.append((line, record or "a record with no title and no abstract"))
        if len(held) > MOST_SKIPPED:
            raise Refusal(
                f"over {MOST_SKIPPED:,} records in a row are not papers (line {held[0][0]}: {held[0][1]});"
                " remove them, or name the format with --input-format"
            )
    if not found:
        first = f" (line {held[0][0]}: {held[0][1]})" if held else ""
        raise Refusal(
            f"no papers found, read as {source.format}{first};"
            " export the list with titles or abstracts, or name the format with --input-format"
        )
    if source.damage:
        held.append((line, f"the rest of the file: {cause(source.damage)}"))
    for line, why in held:
        skipped(line, why)
