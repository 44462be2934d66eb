"""What the launch puts off must still work when it is needed."""

import subprocess
import sys

SCRIPT = """
import re, sys
from tui_papers.ui.terminal.lean_import import SELDOM, load_textual

usual, before = re.compile, set(sys.modules)
load_textual()
assert not set(sys.modules) - before & {"ssl", *SELDOM.split()}
assert re.compile is usual

import pickle, ssl
from rich.style import Style
from rich.text import Text
from textual.content import Content
from textual.css.parse import parse_declarations

assert ssl.SSLContext and pickle.HIGHEST_PROTOCOL > 4
assert Style.from_meta({"a": 1}).meta == {"a": 1}
assert Content.from_markup("[b]x").plain == Text.from_markup("[b]x").plain == "x"
assert parse_declarations("width: 3;", ("", "")).width.value == 3
"""


def test_what_is_put_off_loads_when_it_is_used():
    subprocess.run([sys.executable, "-c", SCRIPT], check=True)
