"""The dialogs that choose a query: filters, topics, earlier and saved searches."""

from collections.abc import Iterator
from functools import lru_cache, partial

from tui_papers.errors import PapersError
from tui_papers.search.query import CHOICES, parse, spell, toggled
from tui_papers.ui.browser import Browser, Job, Notice, Request
from tui_papers.ui.dialog import Dialog, Option, narrowed, picker

_GROUPS = {
    "State": ("is", "has"),
    "Tags": ("tag",),
    "Presentation": ("type",),
    "Topic": ("topic",),
    "Source": ("source",),
    "Venue": ("venue",),
    "Year": ("year",),
    "Session": ("session",),
    "Order": ("sort",),
}
_FEW = 8  # values of a filter, until the user types to find others


def filters(browser: Browser) -> None:
    counts_for = lru_cache(1)(browser.library.counts)

    def toggle(name: str, value: str) -> None:
        browser.ask(Request(toggled(browser.query.text, name, value)))

    def values(name: str, typed: str) -> Iterator[Option]:
        query = browser.results.query
        chosen = {value.casefold(): value for value in parse(query).values(name)}
        counts = counts_for(query).get(name, [(by, 0) for by in CHOICES["sort"]])
        known = {value.casefold() for value, _ in counts}
        unknown = [(value, 0) for folded, value in chosen.items() if folded not in known]
        for place, (value, count) in enumerate(counts + unknown):
            checked = value.casefold() in chosen
            if checked or ((count or name in CHOICES) and (typed or place < _FEW)):
                detail = "" if name == "sort" else f"{count:,}"
                yield Option(spell(name, value), partial(toggle, name, value), detail, checked=checked)

    def options(typed: str) -> list[Option]:
        rows = []
        for heading, names in _GROUPS.items():
            if group := [option for name in names for option in values(name, typed)]:
                rows += [Option(heading), *group]
        return narrowed(typed, rows)

    hints = (("space", "on or off"), (browser.keymap.key("search"), "find more values"), ("esc", "done"))
    browser.dialog = Dialog("Filters", options, place="reader", hints=hints, stays=True)


def topics(browser: Browser) -> None:
    def show(found: list[tuple[str, int, int]]) -> None:
        if not found:
            raise Notice("These papers are too few or too unlike to have topics")
        most = max(papers for _, papers, _ in found)
        options = [
            Option(
                name,
                partial(browser.visit, spell("topic", name)),
                f"{read:,} of {papers:,} read",
                bar=(papers / most, read / most),
            )
            for name, papers, read in found
        ]
        hints = (("enter", "open"), (browser.keymap.key("search"), "find a topic"), ("esc", "back"))
        browser.dialog = Dialog("Topics", lambda typed: narrowed(typed, options), place="whole", hints=hints)

    browser.jobs.append(Job(lambda _: browser.library.topics(), show))


def history(browser: Browser) -> None:
    if not browser.memory.queries:
        raise Notice("No earlier searches yet")
    browser.dialog = picker(
        "Earlier searches", [Option(q, partial(browser.visit, q)) for q in browser.memory.queries]
    )


def saved_searches(browser: Browser) -> None:
    saved = browser.library.scope.saved()
    if not saved:
        raise Notice("No saved searches yet; search, then choose “save this search”")
    options = [
        Option(name, partial(browser.visit, spell("saved", name)), query) for name, query in saved.items()
    ]
    browser.dialog = picker("Saved searches", options)


def save_search(browser: Browser) -> None:
    query = browser.query.text.strip()

    def accept(typed: str) -> None:
        if not (name := typed.strip()):
            raise PapersError("Type a name for the search")
        browser.library.save_search(name, query)
        browser.tell(f"Saved as {spell('saved', name)}" if query else f"Forgot {spell('saved', name)}")

    if not query and not browser.library.scope.saved():
        raise Notice("Search for something first")
    title = "Save this search as" if query else "Forget the saved search"
    browser.dialog = Dialog(title, accept=accept, hints=(("enter", "save"), ("esc", "cancel")), typing=True)
