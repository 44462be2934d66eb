"""Words what goes wrong with a full text as an error or a notice for the user."""

from collections.abc import Iterator
from contextlib import contextmanager

from tui_papers.core.errors import FullTextError, NoCopyError, cause
from tui_papers.core.paper import Paper
from tui_papers.fulltext.document import Document
from tui_papers.fulltext.limits import NoCopy, Unreadable
from tui_papers.text import one_line
from tui_papers.text.descriptions import links


def short_title(paper: Paper) -> str:
    return one_line(paper.title if len(paper.title) < 50 else f"{paper.title[:47].rstrip()}…")


@contextmanager
def as_full_text_error(paper: Paper) -> Iterator[None]:
    """Turn a failure into a `FullTextError` that names the paper and the next step."""
    name = short_title(paper)
    try:
        yield
    except Unreadable as reason:
        link = next(iter([*links(paper), paper.pdf]))
        advice = f"open {link}, or attach a copy" if link else "attach a copy"
        kind = NoCopyError if isinstance(reason, NoCopy) else FullTextError
        raise kind(one_line(f"{name}: {reason}; {advice}"), one_line(str(reason))) from None
    except OSError as error:
        raise FullTextError(one_line(f"{name}: cannot store it: {cause(error)}; free some space")) from error


@contextmanager
def as_pdf_error() -> Iterator[None]:
    try:
        yield
    except (Unreadable, OSError) as error:
        reason = one_line(f"cannot store it: {cause(error)}" if isinstance(error, OSError) else str(error))
        raise FullTextError(
            f"Cannot get the paper's PDF, which has this as printed: {reason}", reason
        ) from None


@contextmanager
def as_picture_error(name: str = "the picture") -> Iterator[None]:
    try:
        yield
    except Unreadable as reason:
        raise FullTextError(one_line(f"Cannot show {name}: {reason}"), one_line(str(reason))) from None


def damage_notice(document: Document) -> str:
    return (
        document.damage
        and f"This web page is damaged: {document.damage}. Attach or read the paper's PDF instead."
    )
