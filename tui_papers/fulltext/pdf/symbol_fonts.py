"""Finds the publishers' symbol fonts that pass their glyphs off as text, giving "5" or "¼" for "="."""

import re
from collections import defaultdict

from tui_papers.fulltext.doubts import UNKNOWN_GLYPH
from tui_papers.fulltext.pdf.fonts import Font
from tui_papers.fulltext.pdf.words import Word

# The fonts that were made from TeX's symbols have these at the codes of Latin letters.
_SIGNS = dict(zip("¼þðÞ½", "=+()[", strict=True))


def unmask_symbols(words: list[Word]) -> None:
    """Give the words of such fonts their real signs where those are known, and otherwise `UNKNOWN_GLYPH`.

    `words` are those of the whole paper. A symbol font is told by its name, and by never drawing a word.
    """
    by_font = defaultdict[Font, list[Word]](list)
    for word in words:
        if word.font.may_be_symbols:
            by_font[word.font].append(word)
    for own in by_font.values():
        text = " ".join(word.text for word in own)
        has_signs = bool(re.search("[þðÞ¼]", text)) and not re.search(r"[a-z]{3}|\d\d", text)
        if has_signs or all(len(word.text) == 1 for word in own):
            signs = _SIGNS if has_signs else {}
            for word in own:
                word.text = "".join(UNKNOWN_GLYPH if c.isascii() else signs.get(c, c) for c in word.text)
