"""Follow the citations in an open paper, and quote from it.

A citation is a marker in the text, such as [12]; its reference is the bibliography entry that it points to. A mention
names a figure, table or equation. Both are links, and `full_text.cited` is the link that the user has chosen.
"""

from tui_papers.core.paper import Paper
from tui_papers.core.progress import Progress
from tui_papers.core.structs import replace
from tui_papers.fulltext.document import Block, Mention
from tui_papers.marks.edits import setting, unkeep
from tui_papers.ui.browse.commands import marking, sharing, source_changes
from tui_papers.ui.browse.state import SearchRequest
from tui_papers.ui.fulltext.commands import loading, scrolling
from tui_papers.ui.fulltext.state import ChosenCitation, FullTextState, links_of
from tui_papers.ui.fulltext.views.frame import section_of
from tui_papers.ui.state import Focus
from tui_papers.ui.window import Job, Notice, Window


def _link_count(full_text: FullTextState) -> int:
    """How many links the block under the cursor has. A reference has one, to its own paper."""
    block = full_text.text.blocks[full_text.cursor]
    return 1 if block.kind == "reference" else len(links_of(block))


def _find_in_library(window: Window, reference: Block) -> Paper | None:
    """Return the library's paper for a reference, if it has one."""
    paper_id = window.library.full_texts.cited(reference)
    return window.library.find(paper_id) if paper_id else None


def choose(window: Window, full_text: FullTextState, nth: int) -> None:
    """Choose the `nth` link of the block under the cursor, which shows its reference or caption."""
    text = full_text.text
    reference = text.blocks[full_text.cursor]
    if reference.kind != "reference":
        if isinstance(link := links_of(reference)[nth], Mention):
            target = next(each.block for each in text.floats if each.name == link.name)
            full_text.cited = ChosenCitation(nth, text.blocks[target], None, "", target)
            return
        reference = text.references[link.reference]
    full_text.cited = ChosenCitation(
        nth, reference, _find_in_library(window, reference), window.library.full_texts.source_for(reference)
    )


def step(window: Window, full_text: FullTextState, direction: int) -> None:
    """Choose the next (`direction` is 1) or previous (-1) citation of the block, or its first if none is chosen."""
    if not (count := _link_count(full_text)):
        raise Notice("This paragraph cites nothing")
    choose(window, full_text, (full_text.cited.nth + direction) % count if full_text.cited else 0)


def follow(window: Window, full_text: FullTextState, cited: ChosenCitation) -> None:
    """Go to the mentioned float or the cited paper, from where Esc comes back. Add a paper that the library lacks."""
    if cited.target is not None:
        return scrolling.look_at(full_text, cited.target)
    if not cited.paper:
        return _add(window, full_text, cited, bookmark=False)
    loading.leave(window, full_text)
    window.history.trail.append(window.position)
    window.state.selection.clear()
    window.state.focus_on(Focus.LIST)
    return window.search(SearchRequest("is:dismissed" if cited.paper.mark.dismissed else "", cited.paper.id))


def _add(window: Window, full_text: FullTextState, cited: ChosenCitation, *, bookmark: bool) -> None:
    """Add the cited paper to the library in the background, and bookmark it if asked."""
    if not cited.source:
        raise Notice(f"It names no arXiv id or DOI to add it by; {window.key('open')} searches the web")
    source_changes.require_library(window)
    problems: list[str] = []

    def work(progress: Progress) -> str:
        return window.library.loader.add_source(cited.source, progress, problems.append)

    def done(outcome: str) -> None:
        if full_text.cited:
            choose(window, full_text, full_text.cited.nth)
        if not (paper := _find_in_library(window, cited.reference)):
            return window.show_message("; ".join([outcome, *problems[:3]]), is_error=True)
        if bookmark:
            marking.save(window, "keeping", [paper], setting(bookmarked=True))
        return window.show_message(f"{'Added and kept' if bookmark else 'Added'}: {paper.title}")

    window.show_message(f"Adding {cited.source}…")
    window.start_job(Job(work, done, background=source_changes.SOURCES))


def bookmark(window: Window, full_text: FullTextState) -> None:
    """Keep or unkeep the cited paper if a citation is chosen, and otherwise the open paper."""
    if full_text.cited and full_text.cited.target is None and not full_text.cited.paper:
        return _add(window, full_text, full_text.cited, bookmark=True)
    paper = window.library.with_mark((full_text.cited and full_text.cited.paper) or full_text.paper)
    was_kept = paper.mark.is_kept
    marking.save(
        window,
        "unkeeping" if was_kept else "keeping",
        [paper],
        unkeep if was_kept else setting(bookmarked=True),
    )
    return marking.show_undoable(window, "No longer kept" if was_kept else "Kept")


def open_link(window: Window, full_text: FullTextState) -> None:
    """Open the cited paper's link if a citation is chosen, and otherwise the open paper's."""
    if not (cited := full_text.cited) or cited.target is not None:
        return sharing.open_link(window, full_text.paper)
    site, _, name = cited.source.partition(":")
    url = {"arxiv": f"https://arxiv.org/abs/{name}", "doi": f"https://doi.org/{name}"}.get(site, "")
    return sharing.open_link(window, cited.paper or Paper(cited.reference.text[:250], url=url))


def quote(window: Window, full_text: FullTextState) -> None:
    """Append the block under the cursor to the paper's note, as a Markdown quotation with its section."""
    blocks = full_text.text.blocks
    heading = blocks[full_text.text.headings[section_of(full_text, full_text.cursor)]]
    lines = blocks[full_text.cursor].plain.split("\n")
    if heading.level and heading is not blocks[full_text.cursor]:
        lines.append(f"— {heading.plain}")
    quotation = "\n".join(f"> {line}" for line in lines)
    if quotation in window.library.with_mark(full_text.paper).mark.note:
        raise Notice("Your note has this already")
    marking.save(
        window,
        "the quotation",
        [full_text.paper],
        lambda mark: replace(mark, note=f"{mark.note}\n\n{quotation}".lstrip("\n")),
    )
    marking.show_undoable(window, "Quoted in your note")
