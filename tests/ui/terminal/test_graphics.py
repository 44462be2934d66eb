"""What the app sends for pictures, and what it does with the terminal's replies, in a pseudo-terminal."""

import re
import subprocess
import time
from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image
from pyte.graphics import FG_ANSI

from tests.ui.fulltext.papers import illustrated, reading, source
from tests.ui.fulltext.test_pictures import shown
from tests.ui.terminal.answering import AnsweringConsole, images_in
from tests.ui.terminal.console import APP, Console, eventually
from tests.ui.terminal.test_remote import needs, tmux  # noqa: F401
from tui_papers.ui.terminal.graphics.images import CellImage
from tui_papers.ui.terminal.graphics.painters import Placement, painter_for
from tui_papers.ui.terminal.graphics.support import Protocol, Support
from tui_papers.ui.terminal.graphics.tmux import own_pane, passed_through

QUESTION = b"\x1b[c"


@pytest.fixture
def start(tmp_path):
    papers = source(tmp_path, illustrated(tmp_path))
    return lambda protocol, **options: AnsweringConsole(protocol, APP, papers, size=(80, 24), **options)


def at_first_figure(console):
    return console.wait_for("Hawks").send("w").wait_for("f figures").send("f").wait_for("A red face")


def wait_for_images(console, count):
    eventually(
        lambda: console.read() >= 0 and len(images_in(console.received)) >= count, lambda: console.text
    )
    return images_in(console.received)


@pytest.mark.parametrize("protocol", ["placeholders", "kitty"])
def test_kitty_gets_a_picture_once_and_is_told_to_free_it(start, protocol):
    with start(protocol) as console:
        assert QUESTION not in console.wait_for("Hawks").received
        [image] = wait_for_images(at_first_figure(console), 1)
        console.send("?").wait_for("Leave").send("\x1b").wait_for("A red face").read(0.5)
        assert images_in(console.received) == [image]
        assert ("\U0010eeee" in console.text) == (protocol == "placeholders")
        assert console.send("\x03").status() == 0
        assert b"a=d,d=I,%s," % re.search(rb"i=\d+", image)[0] in console.received


def test_iterm2_gets_a_png(start):
    with start("iterm2") as console:
        image = wait_for_images(at_first_figure(console), 1)[0]
        colours = Image.open(BytesIO(b64decode(image.partition(b":")[2][:-1]))).convert("RGB").getcolors()
        assert max(colours)[1] == (255, 0, 0)


def test_with_pictures_off_nothing_is_asked(start, configure):
    configure("pictures = false")
    with start("kitty") as console:
        at_first_figure(console).wait_for("z opens or saves it").send("z").wait_for("pictures are off")
        assert QUESTION not in console.received


def test_replies_that_trickle_in_are_no_keys(start):
    def trickle(reply):
        for byte in reply:
            console.send(bytes([byte]))
            time.sleep(0.06 if byte == 0x1B else 0.002)

    with start("kitty") as console:
        console.answer = trickle
        wait_for_images(at_first_figure(console), 1)
        assert "search in this paper" in console.text


def test_a_late_reply_does_not_reach_the_shell(tmp_path):
    command = f'{APP} {source(tmp_path, illustrated(tmp_path))}; echo ended; read typed; echo "[$typed]"'
    with AnsweringConsole("kitty", "sh", "-c", command) as console:
        due = []
        console.answer = due.append
        console.wait_for("Hawks").send("w\x03")
        eventually(lambda: console.read() >= 0 and len(due) == 3)
        console.read(0.7)
        console.send(b"".join(due)).wait_for("ended").send("word\n").wait_for("[word]")


@pytest.mark.parametrize("variables", [{"NO_COLOR": "1"}, {"TERM": "xterm"}, {"COLORTERM": "truecolor"}])
def test_a_placeholders_colour_names_its_image(start, variables):
    with start("placeholders", **variables) as console:
        [image] = wait_for_images(at_first_figure(console), 1)
        console.wait_for("\U0010eeee")
        cell = next(cell for cell in console.screen.buffer[4].values() if "\U0010eeee" in cell.data)
        assert cell.fg == FG_ANSI[30 + int(re.search(rb"i=(\d+)", image)[1]) % 256]


@pytest.mark.parametrize(("kept_by_tmux", "widths"), [(False, ["1000", "500"]), (True, ["1500"])])
def test_a_wide_sixel_is_tiled_for_xterm_but_whole_for_tmux(kept_by_tmux, widths):
    pixels = Image.new("RGB", (1500, 120)).quantize()
    painter = painter_for(Support(Protocol.SIXEL, (10, 20), kept_by_tmux=kept_by_tmux))
    sent = painter.at_rest([Placement(CellImage(150, 6, pixels, b""), range(6), 0, 0)])
    assert re.findall(r'q"1;1;(\d+);', sent) == widths


@needs("tmux")
def test_tmuxs_byte_count_tells_a_delivery_from_a_drop_and_a_redraw(tmux, monkeypatch):  # noqa: F811
    def run(*command):
        return subprocess.check_output([*tmux, *command], text=True).strip()

    def send(marker):
        with open(run("display", "-p", "#{pane_tty}"), "w") as pane:
            pane.write(picture + marker)
        eventually(lambda: marker in run("capture-pane", "-p"))

    picture = passed_through("\x1b]0;" + "x" * 900 + "\x1b\\") * 3
    options = ["set", "-g", "allow-passthrough", "on", ";", "set", "-g", "status", "off", ";"]
    with Console(*tmux, *options, "new", "seq -s, 99; echo ready; cat", size=(80, 24)) as console:
        console.wait_for("ready")
        monkeypatch.setenv("TMUX", f"{tmux[-1]},0,0")
        monkeypatch.setenv("TMUX_PANE", "%0")

        def is_delivered():
            before = own_pane()
            send(f"{before.written}.")
            console.read()
            return not (
                own_pane().has_dropped(picture, before) or own_pane().may_have_redrawn(picture, before)
            )

        eventually(is_delivered)  # tmux redraws a new client by itself, at no set time.
        before = own_pane()
        run("refresh-client")
        eventually(lambda: console.read() >= 0 and own_pane().may_have_redrawn("", before))
        run("display", "-d", "0", "frozen")
        before = own_pane()
        send("lost")
        assert own_pane().has_dropped(picture, before)


@pytest.mark.parametrize(("max_width", "widest"), [(0, range(1001, 2001)), (1000, range(900, 1001))])
def test_a_picture_keeps_to_the_width_that_the_terminal_can_show(tmp_path, max_width, widest):
    with reading(tmp_path, illustrated(tmp_path), size=(200, 60)) as app:
        support = Support(Protocol.SIXEL, (10, 20), kept_by_tmux=True, max_width=max_width)
        app.state.terminal = app.state.terminal._replace(graphics=support)
        assert shown(app.filters().compact().press("+", "+")).image.pixels.width in widest


@needs("tmux")
def test_sixel_is_not_painted_over_a_popup_of_tmuxs(tmp_path, tmux):  # noqa: F811
    def run(*command):
        subprocess.run([*tmux, *command], check=True)

    app = f"{APP} {source(tmp_path, illustrated(tmp_path))}"
    options = ["set", "-g", "allow-passthrough", "on", ";"]
    with AnsweringConsole("sixel", *tmux, *options, "new", app, size=(80, 24)) as console:
        wait_for_images(at_first_figure(console), 1)
        run("send", "-H", "1b", "5b", "4f")  # The focus is lost, as tmux reports from 3.6 on.
        console.send("b").wait_for("★")
        count = len(images_in(console.received))
        run("refresh-client")
        console.read(2)
        assert len(images_in(console.received)) == count
        run("send", "-H", "1b", "5b", "49")
        wait_for_images(console, count + 1)
