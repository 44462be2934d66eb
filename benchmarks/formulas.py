"""Typesets real formulas in many fonts, and counts those that a PDF gives rightly, marked as doubtful, or wrongly.

python -m benchmarks.formulas FOLDER SET-UPS COUNT WHEEL...

The formulas are COUNT of those in the docstrings of the Python wheels. SET-UPS are names from the table below, with
commas, or "all". FOLDER keeps the PDFs, and gets a file of the differences for each set-up. Needs Debian's
texlive-fonts-extra, texlive-luatex, texlive-xetex, fonts-texgyre-math and ghostscript.

A formula is right if it has the symbols that the reader of web pages gets from its LaTeX, in the same order and in the
same scripts. Spaces, punctuation and round brackets are not compared, since the two readers add them differently.
"""

import ast
import random
import re
import subprocess
import sys
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tui_papers.core.progress import ignore_progress
from tui_papers.fulltext.bold_symbols import in_plain_letters
from tui_papers.fulltext.html_math import from_tex
from tui_papers.fulltext.pdf.reading import read_pdf

PDFTEX = ("pdflatex -interaction=batchmode {0}",)
LUATEX = ("lualatex -interaction=batchmode {0}",)
XETEX = ("xelatex -interaction=batchmode {0}",)
DVIPS = ("latex -interaction=batchmode {0}", "dvips -q {0}", "ps2pdf {0}.ps")
DVIPDFMX = ("latex -interaction=batchmode {0}", "dvipdfmx -q {0}")
AMS = r"\usepackage{amssymb,mathrsfs}"
UNICODE = r"\usepackage{unicode-math}\setmathfont{%s.otf}\let\bm\symbfit\let\boldsymbol\symbfit"
SET_UPS = {
    "cm": (PDFTEX, AMS),
    "times": (PDFTEX, AMS + r"\usepackage[T1]{fontenc}\usepackage{times}"),
    "unmapped": (PDFTEX, AMS + r"\pdfgentounicode=0\usepackage{times}"),
    "lmodern": (PDFTEX, AMS + r"\usepackage[T1]{fontenc}\usepackage{lmodern}"),
    "mathptmx": (PDFTEX, AMS + r"\usepackage{mathptmx}"),
    "mathpazo": (PDFTEX, AMS + r"\usepackage{mathpazo}"),
    "txfonts": (PDFTEX, AMS + r"\usepackage{txfonts}"),
    "pxfonts": (PDFTEX, AMS + r"\usepackage{pxfonts}"),
    "newtx": (PDFTEX, AMS + r"\usepackage{newtxtext,newtxmath}"),
    "libertine": (
        PDFTEX,
        AMS + r"\usepackage[T1]{fontenc}\usepackage{libertine}\usepackage[libertine]{newtxmath}",
    ),
    "newpx": (PDFTEX, AMS + r"\usepackage{newpxtext,newpxmath}"),
    "fourier": (PDFTEX, AMS + r"\usepackage{fourier}"),
    "stix": (PDFTEX, r"\usepackage{stix}"),
    "charter": (PDFTEX, r"\usepackage[charter]{mathdesign}"),
    "euler": (PDFTEX, AMS + r"\usepackage{palatino,eulervm}"),
    "dvips": (DVIPS, AMS + r"\usepackage{times}"),
    "dvipdfmx": (DVIPDFMX, AMS + r"\usepackage{times}"),
    "xetex": (XETEX, AMS),
    "xetex-unicode": (XETEX, UNICODE % "texgyretermes-math"),
    "luatex-unicode": (LUATEX, UNICODE % "latinmodern-math"),
}
PROSE = "Owls hunt by ear when the night is dark and the snow lies deep over the fields. "
MATH = re.compile(r":math:`([^`]+)`|^( *)\.\. math::(.*\n+(?:\2 +\S.*\n)*)", re.MULTILINE)
# Each entry is a spelling, then a colon, then the signs that count as the same. Dots of any kind are left out.
SAME_SIGNS = r"""
    -:−– *:∗⋆★ ·:⋅∙• |:∣ ‖:∥ ∘:◦° →:⟶ ←:⟵ ↔:⟷ ⇒:⟹ ⇐:⟸ ⇔:⟺ ↦:⟼ ≼:⪯ ≽:⪰ T:⊺⊤ ⊥:⟂ ≤:⩽ ≥:⩾ \:∖ ′:’' ∼:~ O:𝒪 i:ı
    ◇:⋄ ⊨:⊧ :=:≔ ′′:″ ′′′:‴ ∫∫:∬ ∫∫∫:∭ 1/2:½ :…⋯⋮⋱
"""
LOOKALIKES = {
    ord(sign): entry.rpartition(":")[0] for entry in SAME_SIGNS.split() for sign in entry.rpartition(":")[2]
} | {0x305: "\u0304"}


def formulas_in(wheel: Path) -> Iterator[str]:
    """The formulas in the wheel's docstrings that are more than a symbol or two."""
    with zipfile.ZipFile(wheel) as archive, warnings.catch_warnings(action="ignore"):
        for source in (archive.read(name) for name in archive.namelist() if name.endswith(".py")):
            for node in ast.walk(ast.parse(source)) if b"math:" in source else ():
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    for inline, _, shown in MATH.findall(node.value):
                        tex = " ".join((inline or shown).split())
                        is_whole = tex.count("{") == tex.count("}") and not re.search(
                            r"[$%#`\x00-\x1f]|:\w+:", tex
                        )
                        if is_whole and tex.isascii() and 15 < len(tex) < 260 and re.search(r"[\\^_]", tex):
                            yield tex


def source(formulas: list[str], packages: str) -> str:
    """A paper with each formula in a line and in a display, between words that tell where it is."""
    cases = []
    for number, tex in enumerate(formulas):
        has_rows = re.search(r"&|\\\\", re.sub(r"\\begin.*\\end", "", tex))
        math = rf"\begin{{aligned}}{tex}\end{{aligned}}" if has_rows else tex
        inline = (
            "" if re.search(r"\\begin|\\\\|&", tex) else rf"Inline{number}is ${tex}$ ends here. {PROSE * 2}"
        )
        cases.append(
            rf"\typeout{{Case {number}}}{PROSE * 2}{inline}Shown{number}is"
            rf"\begin{{equation*}}{math}\end{{equation*}} ends here. {PROSE}"
            + ("\\newpage\n" if number % 4 == 3 else "\n\n")
        )
    return (
        rf"\documentclass{{article}}\usepackage[margin=3cm]{{geometry}}\usepackage{{mathtools}}{packages}"
        + ("" if "unicode-math" in packages else r"\usepackage{bm}")
        + r"\pagestyle{empty}\sloppy\hyphenpenalty=10000\begin{document}"
        + r"\title{Owls}\date{}\maketitle\section{Introduction}"
        + PROSE * 9
        + r"\newpage "
        + "".join(cases)
        + r"\end{document}"
    )


def typeset(formulas: list[str], set_up: str, folder: Path) -> set[int]:
    """Make the set-up's PDF unless it is there. Returns the numbers of the formulas that TeX refused."""
    commands, packages = SET_UPS[set_up]
    path, text = folder / f"{set_up}.tex", source(formulas, packages)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)
        for command in commands:
            subprocess.run(command.format(set_up).split(), cwd=folder, capture_output=True, check=False)
    cases = re.split(r"^Case \d+$", path.with_suffix(".log").read_text(errors="replace"), flags=re.MULTILINE)
    return {number for number, log in enumerate(cases[1:]) if re.search(r"\n!|Missing char|invalid in", log)}


def symbols_of(text: str) -> list[tuple[str, str]]:
    """Each symbol with the scripts that it stands in, such as ("^_", "i"). A subscript comes before a superscript."""
    text = (
        in_plain_letters(text)
        .replace("· · ·", "⋯")
        .translate(LOOKALIKES)
        .replace("||", "‖")
        .replace("overline(", "bar(")
    )
    found: list[tuple[str, str]] = []
    while text:
        kind, *codes = unicodedata.decomposition(text[0]).split() or [""]
        if kind in ("<super>", "<sub>"):
            part, text = (
                [("^" if kind == "<super>" else "_", chr(int(codes[0], 16)).replace("−", "-"))],
                text[1:],
            )
        elif text[0] in "^_" and (length := _script_length(text[1:])):
            part = [(text[0] + path, symbol) for path, symbol in symbols_of(text[1 : 1 + length])]
            text = text[1 + length :]
        else:
            part, text = [("", symbol) for symbol in unicodedata.normalize("NFD", text[0])], text[1:]
        found += part
    kept = [("" if symbol in "′*†∘" else path, symbol) for path, symbol in found if symbol not in " (),;.&"]
    runs: list[list[tuple[str, str]]] = []
    for path, symbol in kept:
        if not runs or not (path or symbol in "′*†"):
            runs.append([])
        runs[-1].append((path, symbol))
    return [pair for run in runs for pair in (run[0], *sorted(run[1:], key=lambda pair: pair[0][:1] != "_"))]


def _script_length(text: str) -> int:
    if not text.startswith("("):
        term = re.match(r"[A-Za-z]+|\d+(?:\.\d+)?|\S[\u0300-\u036f]*", text)
        return term.end() if term else 0
    depth = 0
    for at, char in enumerate(text):
        if not (depth := depth + (char == "(") - (char == ")")):
            return at + 1
    return len(text)


def measure(formulas: list[str], set_up: str, folder: Path) -> Counter[str]:
    refused = typeset(formulas, set_up, folder)
    text = " ".join(block.plain for block in read_pdf(folder / f"{set_up}.pdf", ignore_progress).blocks)
    read = {
        case: " ".join(rest.split())
        for case, rest in re.findall(r"([A-Z][a-z]+\d+)is(.*?)ends here", text, re.DOTALL)
    }
    counts, notes = Counter[str](), []
    for case, number in re.findall(r"((?:Inline|Shown)(\d+))is", (folder / f"{set_up}.tex").read_text()):
        if int(number) not in refused:
            tex, got = formulas[int(number)], read.get(case, "")
            wanted = from_tex(tex)
            result = (
                "marked"
                if "[?]" in got or "[may be" in got
                else "right"
                if symbols_of(got) == symbols_of(wanted)
                else "different"
            )
            counts[result] += 1
            notes.append(f"{result}\t{case}\t{got}\t{wanted}\t{tex}\n")
    (folder / f"{set_up}.tsv").write_text("".join(notes))
    return counts


def main(folder: Path, set_ups: str, count: int, wheels: list[Path]) -> None:
    folder.mkdir(exist_ok=True)
    chosen = folder / "formulas.txt"
    if not chosen.exists():
        formulas = sorted({tex for wheel in wheels for tex in formulas_in(wheel)})
        random.Random(0).shuffle(formulas)
        # One formula that TeX refuses can spoil those after it.
        usable = (tex for tex in formulas if not typeset([tex], "cm", folder))
        chosen.write_text("\n".join(tex for tex, _ in zip(usable, range(count), strict=False)))
    total = Counter[str]()
    for set_up in SET_UPS if set_ups == "all" else set_ups.split(","):
        total += (counts := measure(chosen.read_text().splitlines()[:count], set_up, folder))
        print(set_up, dict(counts.most_common()), flush=True)
    print(
        ", ".join(f"{result} {n / total.total():.3f}" for result, n in total.most_common()),
        "of",
        total.total(),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), [Path(name) for name in sys.argv[4:]])
