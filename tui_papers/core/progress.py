"""The callbacks through which slow work reports its progress and its messages."""

from collections.abc import Callable

# Called with a label, the amount done, and the total if it is known. It may raise to cancel the work.
# A call with an empty label shows nothing, and only gives that chance to cancel.
Progress = Callable[[str, int, int | None], None]
MessageCallback = Callable[[str], None]  # shows the user a one-line message


class Cancelled(Exception):
    """Raised by a `Progress` to stop work whose result is no longer wanted."""


def ignore_progress(*_: object) -> None:
    """Show nothing."""
