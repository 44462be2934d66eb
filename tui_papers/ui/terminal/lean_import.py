"""Load Textual without the parts that the app never uses, and that are a fifth of its launch."""

import re
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType, SimpleNamespace
from typing import Any

_UNUSED = {
    "textual.command": "CommandListItem CommandPalette DiscoveryHit Hit Hits Provider SimpleProvider",
    "textual.widgets._toast": "ToastRack",
}
# Textual and Rich only call what they take from these, and seldom.
SELDOM = """
base64 difflib mimetypes pickle uuid rich.markup rich.padding rich.panel rich.table rich.tree
textual.canvas textual.css._help_text textual.file_monitor textual.markup
"""


class _Later(ModuleType):
    """Stands in for a module, and imports it when one of its functions or classes is called."""

    def __getattr__(self, name: str) -> Callable[..., object]:
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *args, **named: getattr(import_module(self.__name__), name)(*args, **named)


def _compiled_later(pattern: Any, flags: int = 0, compiled: Callable[..., Any] = re.compile) -> Any:
    """`re.compile`, except for the large patterns of Textual's CSS tokenizer. The app has no CSS."""
    if not (isinstance(pattern, str) and pattern.startswith("((?P<")):
        return compiled(pattern, flags)
    return SimpleNamespace(
        match=lambda *args: compiled(pattern, flags).match(*args),
        search=lambda *args: compiled(pattern, flags).search(*args),
    )


def load_textual() -> None:
    """Only for a process that is the app: afterwards, Textual has no palette or toasts, and asyncio no TLS."""
    for name, classes in _UNUSED.items():
        stand_in = sys.modules.setdefault(name, ModuleType(name))
        vars(stand_in).update(
            {one: type(one, (), {}) for one in classes.split() if one not in vars(stand_in)}
        )
    put_off = {name: _Later(name) for name in SELDOM.split()} | {"ssl": None}
    put_off = {name: module for name, module in put_off.items() if name not in sys.modules}
    sys.modules.update(put_off)  # type: ignore[arg-type]
    usual, re.compile = re.compile, _compiled_later
    try:
        import_module("textual.app")
    finally:
        re.compile = usual
        for name in put_off:  # Whoever imports one from now on gets the real one, as downloads need `ssl`.
            del sys.modules[name]
