"""Renders a LaTeX formula as one line of Unicode text, adding the brackets that keep its meaning.

The parser turns the source into "atoms" (rendered pieces with a kind), and `_join` puts spaces and brackets between
them. A "script" is a superscript or a subscript.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from tui_papers.text.markup import symbols
from tui_papers.text.markup.styles import unstyled, with_style

_MAX_DEPTH = 40  # past this, markup is shown as written, which bounds both recursion and copying
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_ALPHANUMERIC_RUN = re.compile(r"[^\W_]+")
_SPACE = re.compile(r"\s*")
_SETTING_ARGUMENT = re.compile(
    r"\*?(?:\[\w*\])?\s*\{[^{}]{0,80}\}(?:(?<=array\})(?:\[\w?\])?\{(?:[^{}]|\{[^{}]*\}){0,80}\})?"
)
_ROOT_INDEX = re.compile(r"\[([^\[\]{}]{1,20})\]")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\|[^|]*\||‖[^‖]*‖|⟨[^⟨⟩]*⟩")
_SCRIPT_CHARACTERS = "⁰¹²³⁴-₎ₐ-ₜʰ-ʸˡ-ˣᴬ-ᵥᶜᶠᶻⱼ\u0300-\u036f*′'!"
_FACTOR = re.compile(
    rf"√?(?:\d+(?:\.\d+)?|(?:[a-z]{{3,8}}|ln)\(\)|\(\)|.)[{_SCRIPT_CHARACTERS}]*(?:[_^](?:\w+|\(\)))?"
)
_OPEN_SCRIPT = re.compile(r"[_^][^()]{1,80}$")  # Without a space, the next letter would join it.
_POWER = re.compile("[⁰¹²³⁴-⁹ⁿ^]")
_SEVERAL_TERMS = re.compile(r"[-−+±∓/,=<>≤≥∧∨∪∩]|\w\w \S")
_OPENERS = frozenset(" ({⟨⌈⌊∇∂¬")
_CLOSERS = frozenset(")}⟩⌉⌋")
_FRACTIONS = ("frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac")
_COMMON_FRACTIONS = {"1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾", "1/5": "⅕", "1/8": "⅛"}
_ARROWS = {"xrightarrow": "→", "xleftarrow": "←", "xRightarrow": "⇒", "xmapsto": "↦", "xlongequal": "="}
_INFIXES = ("over", "choose", "atop")
_ENVIRONMENT = re.compile(r"\{([A-Za-z]+)")
_LOWER_LABEL = re.compile(r"\s*\[([^\[\]]{0,200})\]")
_ROW_SPACING = re.compile(r"\*?(?:\[-?[\d.]+ ?[a-z]{2}\])?")
# The brackets around the rows of an environment, by the end of its name. An array has those that its author gave it.
_ROW_BRACKETS = {"cases": ("{", "}"), "pmatrix": ("(", ")"), "Bmatrix": ("{", "}"), "vmatrix": ("|[", "]|"),
                 "Vmatrix": ("‖[", "]‖"), "matrix": ("[", "]"), "array": ("", "")}  # fmt: skip
_STRUCTURES = {*_FRACTIONS, *_ARROWS, "sqrt", "binom", "tbinom", "dbinom", "operatorname", "pmod", "substack"}


class _Atom(NamedTuple):
    """A rendered piece of a formula, with the kind that decides the spaces and brackets around it."""

    text: str
    kind: Literal[
        "plain", "space", "operator", "function", "fraction", "root", "script", "infix", "separator", "closer"
    ] = "plain"


_SPACE_ATOM = _Atom(" ", "space")


@lru_cache(2048)
def render_formula(source: str, *, is_exact: bool = False) -> str:
    """A LaTeX formula, given without its dollar signs, as readable text.

    Unless it `is_exact`, as one that TeX has typeset is, backslashes that a web form has doubled or lost are mended.
    """
    if source.isalnum():
        return source
    if "\\\\" in source and "\\begin" not in source and not is_exact:  # escaped twice, for Markdown
        source = re.sub(r"\\\\(?=[A-Za-z]{2})", r"\\", source)
    parser = _FormulaParser(source, 0, is_exact=is_exact)
    parts = []
    while parser.at < len(source):  # a stray closing brace ends a group early
        parts.append(parser.group())
    return "".join(parts)


def is_formula_macro(name: str) -> bool:
    return name in _STRUCTURES or name in symbols.ALPHABETS or (len(name) > 1 and name in symbols.ACCENTS)


def read_macro(source: str, start: int) -> tuple[str, int]:
    """Render a formula macro that stands in prose at `start`. Returns its text and where its arguments end."""
    parser = _FormulaParser(source, start)
    atom = parser.atom()
    return _join([atom], following=source[parser.at : parser.at + 1]), parser.at


def read_script(source: str, start: int) -> tuple[str, int]:
    """Render the superscript or subscript whose sign is at `start`. Returns its text and where it ends."""
    parser = _FormulaParser(source, start + 1)
    return symbols.script(source[start], parser.argument()), parser.at


class _FormulaParser:
    """A recursive-descent parser over a formula, whose position `at` only moves forward."""

    def __init__(self, source: str, at: int, *, is_exact: bool = False) -> None:
        self.is_exact = is_exact
        self.source = source
        self.at = at
        self.depth = 0
        self.in_text = False
        self.has_cells: list[bool] = []  # for each open environment, whether "&" parts cells or only aligns

    def group(self) -> str:
        """The text up to the closing brace, which is consumed."""
        return _join(self._group_atoms())

    def _group_atoms(self) -> list[_Atom]:
        atoms = []
        while self.at < len(self.source) and self.source[self.at] != "}":
            run = _ALPHANUMERIC_RUN.match(self.source, self.at)
            if run:
                self.at = run.end()
            atoms.append(_Atom(run[0]) if run else self.atom())
        self.at = min(self.at + 1, len(self.source))
        for index, atom in enumerate(atoms):
            if atom.kind == "infix":
                numerator, denominator = _join(atoms[:index]).strip(), _join(atoms[index + 1 :]).strip()
                if atom.text == "over":
                    return [_Atom(f"({_fraction(numerator, denominator)})")]
                is_binomial = atom.text == "choose"
                return [
                    _Atom(f"C({numerator}, {denominator})" if is_binomial else f"{numerator}; {denominator}")
                ]
        return atoms

    def argument(self) -> str:
        self._take(_SPACE)
        if self.source.startswith("{", self.at):
            self.at += 1
            return self.group()
        return "" if self.source.startswith("}", self.at) else self.atom().text

    def atom(self) -> _Atom:
        token = self._take(_TOKEN)
        if not token or self.depth >= _MAX_DEPTH:
            return _Atom(token)
        self.depth += 1
        atom = self._macro(token[1:]) if token[0] == "\\" else self._character(token)
        self.depth -= 1
        return atom

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.source, self.at)
        if not match:
            return ""
        self.at = match.end()
        return match[0]

    def _character(self, char: str) -> _Atom:
        if char == "{":
            atoms = self._group_atoms()
            non_blank = [atom for atom in atoms if atom.text.strip()]
            if len(non_blank) == 1 and non_blank[0].kind in ("fraction", "root"):
                return non_blank[0]  # It may need brackets among the group's neighbours.
            inner = _join(atoms)
            is_set = (
                len(inner) > 2
                and "," in _collapse_brackets(inner)
                and not (self.in_text or self.is_exact or inner[0] == "{")
            )  # "\{a, b\}" without its backslashes
            return _Atom(f"{{{inner}}}" if is_set else inner)
        if char == "&" and self.has_cells[-1:] == [True]:
            return _Atom(", ", "separator")
        if char.isspace() or char == "~" or (char == "&" and not self.in_text):
            return _SPACE_ATOM
        if char in "^_" and (not self.in_text or self.source.startswith("{", self.at)):
            return _Atom(symbols.script(char, self.argument()), "script")
        return _Atom(char)

    def _macro(self, name: str) -> _Atom:
        if name in symbols.OPERATORS:
            return _Atom(symbols.OPERATORS[name], "operator")
        if name in symbols.FUNCTIONS:
            return _Atom(name.replace("bmod", "mod"), "function")
        if found := symbols.symbol(name) or symbols.SIGNS.get(name) or symbols.JOINERS.get(name):
            return _Atom(found)
        if name == "\\" and not self.in_text:
            self._take(_ROW_SPACING)
            return _Atom("; ", "separator")
        if name in symbols.SPACES:
            return _SPACE_ATOM
        if name in symbols.SILENT or name in symbols.SWITCHES:
            self._take(_SPACE)
            if name in ("left", "right") and self.source.startswith(".", self.at):
                self.at += 1
            return _Atom("")
        if name in symbols.SETTINGS:
            return self._setting(name)
        if name in _INFIXES:
            return _Atom(name, "infix")
        return self._structure(name) or self._labelled(name) or self._decoration(name) or self._unknown(name)

    def _setting(self, name: str) -> _Atom:
        """Skip a macro's setting, and return the bracket of a matrix, which is all that any of them prints."""
        if name.endswith("phantom"):
            self.argument()
            return _Atom("")
        environment = _ENVIRONMENT.search(self._take(_SETTING_ARGUMENT))
        if name not in ("begin", "end") or not environment:
            return _Atom("")
        kind = environment[1].replace("small", "")
        brackets = next((pair for ending, pair in _ROW_BRACKETS.items() if kind.endswith(ending)), None)
        opener, closer = brackets or ("", "")
        if name == "end":
            del self.has_cells[-1:]
            return _Atom(closer, "closer")
        self.has_cells.append(bool(brackets))
        self._take(_SPACE)
        return _Atom(opener)

    def _structure(self, name: str) -> _Atom | None:
        """A fraction, root, binomial or similar construct, or None for any other macro."""
        if name in _FRACTIONS:
            return _Atom(_fraction(self.argument().strip(), self.argument().strip()), "fraction")
        if name == "sqrt":
            return self._root()
        if name.endswith("binom"):
            return _Atom(f"C({self.argument()}, {self.argument()})")
        if name == "operatorname":
            if self.source.startswith("*", self.at):
                self.at += 1
            return _Atom(self.argument(), "function")
        if name == "pmod":
            return _Atom(f" (mod {self.argument()})")
        return _Atom(self.argument().replace("; ", ", ")) if name == "substack" else None

    def _labelled(self, name: str) -> _Atom | None:
        """A symbol with a label over or under it, which becomes its script, or None for any other macro."""
        if name in _ARROWS:
            below = symbols.script("_", render_formula(self._take(_LOWER_LABEL).strip()[1:-1]))
            return _Atom(_ARROWS[name] + below + symbols.script("^", self.argument()), "operator")
        if name in ("overset", "stackrel", "underset"):
            label = symbols.script("_" if name == "underset" else "^", self.argument())
            base = self.argument()
            is_relation = base in ("=", "<", ">") or base in symbols.OPERATORS.values()
            return _Atom(base + label, "operator" if is_relation else "script")
        return None

    def _root(self) -> _Atom:
        index = self._take(_ROOT_INDEX)[1:-1]
        degree = symbols.script("^", index)
        if self.source.startswith("(", self.at):
            return _Atom(degree + "√")
        radicand = _as_factor(self.argument().strip())
        if _POWER.search(_collapse_brackets(radicand)):  # √x³ could also be the root's cube.
            radicand = f"({radicand})"
        if degree.startswith("^") or "\\" in index:
            return _Atom(f"{radicand}^(1/{_as_factor(render_formula(index))})", "script")
        return _Atom(f"{degree}√{radicand}", "root")

    def _decoration(self, name: str) -> _Atom | None:
        """An accent, alphabet, fence or font applied to its argument, or None for any other macro."""
        if name in symbols.ACCENTS and (len(name) > 1 or self.in_text or not name.isalpha()):
            base = self.argument()
            text = symbols.accented(base, name)
            return _Atom(with_style(text, "bold") if base == with_style(unstyled(base), "bold") else text)
        if name in symbols.ALPHABETS:
            return _Atom(symbols.in_alphabet(self.argument(), symbols.ALPHABETS[name]))
        if name in symbols.FENCES and self.source.startswith("{", self.at):
            return _Atom(self.argument().join(symbols.FENCES[name]))
        if name not in symbols.STYLES and name not in symbols.WRAPPERS:
            return None
        was_text = self.in_text
        self.in_text = name.startswith("text") or name in ("emph", "mbox", "hbox")
        text = self.argument()
        if self.in_text:
            text = text.replace("---", "—").replace("--", "–")
        self.in_text = was_text
        if name in symbols.STYLES:
            return _Atom(with_style(text, symbols.STYLES[name]))
        return _Atom(text, "function" if text in symbols.FUNCTIONS else "plain")

    def _unknown(self, name: str) -> _Atom:
        """An unknown macro as its name, which is usually a fair guess at what it prints."""
        if name.isalpha() and self.source.startswith("{", self.at):
            inner = self.argument()
            return _Atom(f"{name}({inner})" if inner else name)
        return _Atom(name, "function" if len(name) > 2 else "plain")


def _join(atoms: list[_Atom], following: str = "") -> str:
    """Set the atoms side by side, keeping apart those that would read as one."""
    atoms = _without_stray_separators(atoms)
    pieces: list[str] = []
    for index, atom in enumerate(atoms):
        text, last_char = atom.text, pieces[-1][-1] if pieces else ""
        before = atoms[index - 1] if index else _Atom("")
        after = atoms[index + 1] if index + 1 < len(atoms) else _Atom(following)
        is_spaced = len(pieces) > 1 and pieces[-2] == " "  # whether a space stands before the previous atom
        if atom.kind == "space" and _is_needless_space(before, after, last_char, is_spaced):
            continue
        if atom.kind == "fraction":
            after = atoms[index + 2] if after.kind == "space" and index + 2 < len(atoms) else after
            text = _bracket_fraction_if_needed(text, atoms[max(0, index - 2) : index], after, last_char)
        elif atom.kind == "root" and _is_operand(after) and not text.endswith(")"):
            text = text.replace("√", "√(", 1) + ")"
        if last_char.strip() and _needs_gap(before, atom, last_char, is_spaced):
            pieces.append(" ")
        if atom.kind == "script" and before.kind == "function":
            atoms[index] = _Atom(text, "function")
        pieces.append(text)
    return "".join(pieces)


def _without_stray_separators(atoms: list[_Atom]) -> list[_Atom]:
    """The atoms that print something, less the spaces and commas around a cell and a separator after the last row."""
    kept: list[_Atom] = []
    for atom in atoms:
        if atom.kind in ("separator", "closer"):
            needless = (" ", ",", "; ") if atom.kind == "closer" else (" ", ",")
            while kept and kept[-1].text in needless:
                kept.pop()
        if (
            atom.text == "; " and kept and kept[-1].text in ("=", "+", "-")
        ):  # One formula goes on in the next row.
            kept.append(_SPACE_ATOM)
        elif atom.text and not (atom.kind == "space" and kept and kept[-1].kind == "separator"):
            kept.append(atom)
    return kept


def _is_needless_space(before: _Atom, after: _Atom, last_char: str, is_spaced: bool) -> bool:
    """Whether the space between two atoms is dropped. `is_spaced` says that a space precedes the atom `before`."""
    follows_tight_operator = before.kind == "operator" and not is_spaced
    is_function_call = after.text == "(" and len(before.text) == 1 and "Α" <= last_char <= "ω"  # Ω (n)
    is_inside_bracket = last_char in _OPENERS or after.text in _CLOSERS
    return follows_tight_operator or is_function_call or is_inside_bracket or after.kind == "script"


def _bracket_fraction_if_needed(text: str, previous: list[_Atom], after: _Atom, last_char: str) -> str:
    """A fraction, in brackets if a neighbour could be taken for a part of it."""
    is_argument = any(atom.kind == "function" for atom in previous)
    follows_integer = bool(previous) and previous[-1].text.isdecimal() and not is_argument
    if follows_integer and (common := _COMMON_FRACTIONS.get(text)):
        return common  # a mixed number, which in brackets would read as a product
    if _is_operand(after) or last_char == "/" or last_char.isdigit() or (is_argument and last_char != "("):
        return f"({text})"
    return text


def _needs_gap(before: _Atom, atom: _Atom, last_char: str, is_spaced: bool) -> bool:
    """Whether a space must stand between two atoms. `last_char` is the last character written so far."""
    if atom.kind in ("space", "script", "separator", "closer"):
        return False
    ends_in_open_script = before.kind in ("script", "operator") and bool(_OPEN_SCRIPT.search(before.text))
    if before.kind == "operator":
        return is_spaced or ends_in_open_script
    has_degree = atom.kind == "root" and atom.text[0] != "√"  # The 3 of a cube root is no exponent.
    if (atom.kind == "function" or has_degree) and (last_char.isalnum() or last_char == ")"):
        return True
    return (
        (before.kind == "function" or ends_in_open_script) and _is_operand(atom) and atom.text[0] not in "(["
    )


def _is_operand(atom: _Atom) -> bool:
    first = unstyled(atom.text[:3])[:1]
    return atom.kind == "script" or first.isalnum() or first in ("(", "[", "√", "∑", "∏", "∫", "‖", "∇", "∂")


def _collapse_brackets(text: str) -> str:
    """The text with each bracketed part replaced by "()", so that patterns see only its top level."""
    text = unstyled(text)
    for _ in range(4):
        text, count = _BRACKETED.subn("\0", text)
        if not count:
            break
    return text.replace("\0", "()")


def _as_factor(text: str) -> str:
    """The text, in brackets unless it is a single factor."""
    return text if not text or _FACTOR.fullmatch(_collapse_brackets(text)) else f"({text})"


def _fraction(numerator: str, denominator: str) -> str:
    if _SEVERAL_TERMS.search(_collapse_brackets(numerator), 1):
        numerator = f"({numerator})"
    return f"{numerator}/{_as_factor(denominator)}"
