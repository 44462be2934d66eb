"""Typesets tables in random styles of machine-learning papers, and compares the cells that are read with their source.

usage: python -m tests.fulltext.table_layouts FIRST_SEED LAST_SEED
"""

import random
import sys
from collections import Counter
from typing import NamedTuple

from tests.fulltext.float_layouts import WORDS, prose, sentence
from tests.fulltext.test_formulas_and_tables import read
from tests.fulltext.typesetting import typeset

PACKAGES = r"""\usepackage[table]{xcolor}\usepackage{graphicx,booktabs,array,amssymb,pifont}
\newcommand\stacked[1]{\begin{tabular}{@{}c@{}}#1\end{tabular}}
\newcommand\beside[2]{\smash{\raisebox{\dimexpr(1\normalbaselineskip-#1\normalbaselineskip)/2}{#2}}}
"""
MODELS = [
    "Owl",
    "BarnNet-50",
    "Tawny (ours)",
    "Hawk et al. [12]",
    "w/o ears",
    "+ deep snow",
    "Kite-7B",
    "Auk v2",
]
MEASURES = ["Acc.", "F1", "Top-1", "mAP", "Hit rate", "R@10", "Time (s)", "EM", "Avg.", "5-shot", "10", "1%"]
GROUPS = ["Voles", "Deep snow", "MouseNet-1K", "Night (hard)", "Far", "Zero-shot transfer"]
TABLES_IN_A_PAPER = 8


class Table(NamedTuple):
    source: str
    headings: list[str]  # for each column, all that stands over it
    rows: list[list[str]]


def escaped(text):
    return text.replace("%", r"\%")


def value(chance, kind):
    """A cell's source and its text."""
    mean, spread = f"{chance.uniform(2, 99):.1f}", f"{chance.uniform(0, 2):.2f}"
    if kind == "tick":
        return chance.choice([(r"\checkmark", "✓"), (r"\ding{51}", "✓"), (r"\ding{55}", "✗")])
    if kind == "tick or blank":
        return chance.choice([(r"\checkmark", "✓"), ("", "")])
    if chance.random() < 0.08:
        return chance.choice([("--", "–"), ("-", "-"), ("", ""), ("N/A", "N/A")])
    shown = chance.choice(["%s"] * 5 + [r"\textbf{%s}", r"\underline{%s}"]) % mean
    count = chance.randint(1, 900)
    return {
        "plain": (shown, mean),
        "spread": (rf"{shown} $\pm$ {spread}", f"{mean}±{spread}"),
        "small spread": (rf"{shown}{{\scriptsize$\pm${spread}}}", f"{mean}±{spread}"),
        "gain": (rf"{shown} \textcolor{{teal}}{{(+{spread})}}", f"{mean}(+{spread})"),
        "pair": (f"{shown} / {spread}", f"{mean}/{spread}"),
        "size": (f"{count}M", f"{count}M"),
        "count": (f"{count * 37:,}", f"{count * 37:,}"),
        "word": (word := chance.choice(["ViT-B/16", "deep snow", "none", "Adam"]), word),
    }[kind]


def results(chance, max_columns):
    """A table of numbers."""
    is_booktabs = chance.random() < 0.7
    top, middle, bottom = (r"\toprule ", r"\midrule ", r"\bottomrule ") if is_booktabs else [r"\hline "] * 3
    has_groups, labels = (
        chance.random() < 0.55,
        chance.choice(["", "", "", "title", "centred title", "beside"]),
    )
    stubs = ["Family", "Model"] if labels == "beside" else ["Model"]
    kinds = chance.choice([[], [], ["size"], ["word", "count"], ["tick"] * 2, ["tick or blank"] * 2])
    stubs += chance.sample(["Size", "Ears", "Pre-train data", "#Eyes"], len(kinds))
    kind = chance.choice(["plain"] * 4 + ["spread", "small spread", "gain", "pair"])
    room = max(2, (max_columns - len(stubs)) // (1 if kind == "plain" else 2))
    widths = [chance.randint(2, min(4, room))]
    while sum(widths) + 2 <= room and chance.random() < 0.8:
        widths.append(chance.randint(1, min(4, room - sum(widths))))
    kinds += [kind] * sum(widths)
    names, measures = chance.sample(GROUPS * 2, len(widths)), chance.choices(MEASURES, k=sum(widths))
    bar = "|" if not is_booktabs or chance.random() < 0.25 else ""
    align = chance.choice("cccrl")
    spec = "l" * (len(stubs) + sum(widths) - len(kinds)) + align * (len(kinds) - sum(widths))
    spec += "".join(bar + align * width for width in widths)
    bold = chance.choice(["%s", r"\textbf{%s}"])
    first, second = ([bold % escaped(text).replace("#", r"\#") for text in row] for row in (stubs, measures))
    if has_groups:
        place = chance.choice(["centred", "top", "bottom"])
        upper = [rf"\beside2{{{text}}}" if place == "centred" else text * (place == "top") for text in first]
        upper += [
            rf"\multicolumn{{{n}}}{{c}}{{{bold % name}}}" for n, name in zip(widths, names, strict=True)
        ]
        rule = chance.choice([r"\cmidrule(lr)", r"\cmidrule(lr)", "", "one"] if is_booktabs else ["", "one"])
        starts = [len(stubs) + 1 + sum(widths[:at]) for at in range(len(widths))]
        rules = "".join(f"{rule}{{{at}-{at + n - 1}}}" for at, n in zip(starts, widths, strict=True) if rule)
        rules = rf"\cline{{{starts[0]}-{len(stubs) + sum(widths)}}}" if rule == "one" else rules
        lower = [text * (place == "bottom") for text in first] + second
        head = rf"{' & '.join(upper)}\\{rules} {' & '.join(lower)}\\"
        over = [name for n, name in zip(widths, names, strict=True) for _ in range(n)]
        measures = [name + measure for name, measure in zip(over, measures, strict=True)]
    else:
        if chance.random() < 0.4:
            second = [bold % (r"\stacked{" + escaped(text).replace(" ", r"\\") + "}") for text in measures]
        head = " & ".join(first + second) + r"\\"
    rows, parts, columns = [], [], len(stubs) + sum(widths)
    for title in chance.sample(GROUPS, chance.randint(2, 3) if labels else chance.randint(1, 2)):
        part, models = "", chance.sample(MODELS, chance.randint(2, 5))
        if labels.endswith("title"):
            title += chance.choice(["", " with all of the training data"]) * (columns > 4)
            part = (
                rf"\multicolumn{{{columns}}}{{{'l' if labels == 'title' else 'c'}}}{{\textit{{{title}}}}}\\"
            )
            rows.append([title] + [""] * (columns - 1))
        for at, model in enumerate(models):
            cells = [(model, model), *(value(chance, kind) for kind in kinds)]
            if labels == "beside":
                cells.insert(0, ("", "") if at else (rf"\beside{len(models)}{{{title}}}", title))
            colour = r"\rowcolor{black!10}" * (labels != "beside" and chance.random() < 0.15)
            part += colour + " & ".join(source for source, _ in cells) + r"\\ "
            rows.append([text for _, text in cells])
        parts.append(part)
    tabular = rf"\begin{{tabular}}{{{spec}}}{top}{head}{middle}{middle.join(parts)}{bottom}\end{{tabular}}"
    return Table(
        rf"\setlength\tabcolsep{{{chance.choice([2, 3, 4, 6, 6, 8])}pt}}{tabular}", stubs + measures, rows
    )


def descriptions(chance, _):
    """A table whose cells are text that wraps."""
    shares = chance.choice([[0, 0.6], [0, 0.3, 0.3], [0.18, 0.45, 0], [0, 0, 0.45]])
    column = chance.choice(["p", "p", r">{\raggedright\arraybackslash}p", "m"])
    bar = chance.choice(["", "|"])
    spec = bar.join(["", *(rf"{column}{{{share}\linewidth}}" if share else "l" for share in shares), ""])

    def text(share):
        if not share:
            return chance.choice([*MODELS[:3], "12.5", "yes"])
        return " ".join(
            sentence(chance, chance.randint(1, 9)) for _ in range(1 + int(share * 4 * chance.random()))
        )

    headings = [word.capitalize() for word in chance.sample(WORDS, len(shares))]
    rows = [[text(share) for share in shares] for _ in range(chance.randint(3, 5))]
    top, middle, bottom = [r"\hline "] * 3 if bar else (r"\toprule ", r"\midrule ", r"\bottomrule ")
    body = (r"\\" + chance.choice([" ", middle])).join(" & ".join(row) for row in rows)
    head = " & ".join(headings)
    return Table(
        rf"\begin{{tabular}}{{{spec}}}{top}{head}\\{middle}{body}\\{bottom}\end{{tabular}}", headings, rows
    )


def table(chance, max_columns):
    """A table, shrunk to the line's width if it is wider."""
    made = chance.choice([results] * 4 + [descriptions])(chance, max_columns)
    size = chance.choice(["", r"\small", r"\footnotesize"])
    width = r"\ifdim\width>\linewidth\linewidth\else\width\fi"
    return made._replace(source=rf"\resizebox{{{width}}}{{!}}{{{size}{made.source}}}")


def verdict(made, blocks):
    """Whether the table was read "right", "wrong", or marked as "doubtful"."""

    def bare(row):
        return ["".join(text.split()) for text in row]

    if any(block.is_doubtful for block in blocks):
        return "doubtful"
    if len(blocks) != 1 or not blocks[0].rows:
        return "wrong"
    [block] = blocks
    head = [list(row) for row in block.rows[: block.header_rows]]
    for row, column, span in block.wide_cells:
        if row < block.header_rows:
            head[row][column : column + span] = [head[row][column]] * span
    found = [map("".join, zip(*head, strict=True)), *block.rows[block.header_rows :]]
    return "right" if list(map(bare, found)) == list(map(bare, [made.headings, *made.rows])) else "wrong"


def paper(seed):
    """This seed's tables, and the source of a paper that has them."""
    chance = random.Random(seed)
    options, font = chance.choice(["", "twocolumn", "11pt"]), chance.choice(["", r"\usepackage{times}"])
    text = rf"\documentclass[{options}]{{article}}\usepackage[margin=1in]{{geometry}}{font}{PACKAGES}"
    text += r"\begin{document}"
    tables = []
    for _ in range(TABLES_IN_A_PAPER):
        name = chance.choice(["table", "table*"])
        tables.append(table(chance, 6 if options == "twocolumn" and name == "table" else 12))
        parts = chance.sample([tables[-1].source, rf"\caption{{{sentence(chance, 6)}}}\smallskip"], 2)
        text += rf"{prose(chance, 14)}\par\begin{{{name}}}[tp]\centering{''.join(parts)}\end{{{name}}}"
    return tables, text + r"\end{document}"


def verdicts(seed):
    tables, source = paper(seed)
    blocks = [block for block in read(typeset(source, "one column")).blocks if block.kind != "caption"]
    return [verdict(made, [b for b in blocks if b.name == f"table {n}"]) for n, made in enumerate(tables, 1)]


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]), int(sys.argv[2]) + 1)
    print(dict(Counter(found for seed in seeds for found in verdicts(seed))))
