"""Finds the bodies of tables and algorithms on a page.

A "rule" is a thin drawn line, and a "frame" the area between rules of one length. Positions are in points from the
page's top left.
"""

from collections.abc import Iterator
from itertools import pairwise, permutations

from tui_papers.fulltext.pdf.boxes import Box, union
from tui_papers.fulltext.pdf.captions import MIN_RULE_LENGTH, Caption, extent, subcaptions_in
from tui_papers.fulltext.pdf.lines import TextLine
from tui_papers.fulltext.pdf.pages import PdfPage

_MAX_RULES = 300
_MIN_IMAGE_SIDE = 25.0  # points
_OVERHANG = 16.0  # points; an algorithm's line numbers may stand left of its rules
_MAX_PADDING = 9.0  # points between a rule and the nearest text of its table


def holds(frame: Box, line: TextLine) -> bool:
    return (
        frame.top < line.baseline < frame.bottom
        and frame.left - _OVERHANG < line.left
        and line.right < frame.right + 6
    )


def ruled_frames(
    page: PdfPage, lines: list[TextLine], captions: list[Caption], body_size: float
) -> list[Box]:
    """The frames that hold neither running text nor a caption, widest first. Frames that touch are joined."""
    joined = long_rules(page.rules)
    images = [box for box in page.pictures if min(box.width, box.height) > _MIN_IMAGE_SIDE][:_MAX_RULES]
    frames: list[Box] = []
    for band in bands(page.rules):
        inside = [
            line for line in lines if band.top < line.baseline < band.bottom and band.overlaps(extent(line))
        ]
        if any(band.overlaps(caption.box.padded(0, -2)) for caption in captions):
            continue
        is_algorithm = any(_heads(caption, band, joined) for caption in captions)
        if not (
            is_algorithm
            or _is_tabular(
                band, inside, [*filter(band.contains, images)], body_size, has_caption=bool(captions)
            )
        ):
            continue
        above = next(
            (f for f in frames if abs(f.bottom - band.top) < 1 and abs(f.left - band.left) < 4), None
        )
        if above:
            frames[frames.index(above)] = above._replace(bottom=band.bottom)
        else:
            frames.append(band)
    outermost = [
        f
        for f in frames
        if not any(o != f and o.padded(1, 1).contains(f) and o.width > f.width for o in frames)
    ]
    return sorted((frame for frame in outermost if frame.height > 5), key=lambda frame: -frame.width)


def singly_ruled_frames(rules: list[Box], lines: list[TextLine], frames: list[Box]) -> list[Box]:
    """The boxes of the tables whose only rule is the one under their head."""
    found: list[Box] = []
    for rule in long_rules(rules):
        if not any(frame.padded(1, 1).overlaps(rule) for frame in frames + found):
            above, below = (rows_beyond(rule, lines, direction) for direction in (-1, 1))
            if above and below:
                found.append(union([rule, *map(extent, above + below)]))
    return found


def bands(rules: list[Box]) -> Iterator[Box]:
    """The area from each long rule down to the next one of its length."""
    joined = long_rules(rules)
    for index, top in enumerate(joined):
        below = (
            r for r in joined[index + 1 :] if abs(r.left - top.left) < 4 and abs(r.right - top.right) < 4
        )
        if bottom := next(below, None):
            yield top._replace(bottom=bottom.top)


def long_rules(rules: list[Box]) -> list[Box]:
    joined: list[Box] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.top), rule.left)):
        if joined and abs(rule.top - joined[-1].top) < 1 and -3 < rule.left - joined[-1].right < 3:
            joined[-1] = joined[-1]._replace(right=rule.right)  # Word draws a rule cell by cell.
        else:
            joined.append(rule)
    return [rule for rule in joined if rule.width > MIN_RULE_LENGTH][:_MAX_RULES]


def _heads(caption: Caption, band: Box, rules: list[Box]) -> bool:
    """Whether this is an algorithm's caption, between the band's top and another rule of its length."""
    near = caption.box.padded(0, _MAX_PADDING)
    return (
        caption.kind == "algorithm"
        and near.overlaps(band)
        and caption.box.top < band.top
        and any(
            near.overlaps(rule) and rule.top < caption.box.top and abs(rule.width - band.width) < 4
            for rule in rules
        )
    )


def _is_tabular(
    band: Box, inside: list[TextLine], images: list[Box], body_size: float, *, has_caption: bool
) -> bool:
    """Whether the lines and images between two rules are a table's or an algorithm's, and not the page's own text."""
    if not inside:
        return band.height < _MAX_PADDING or bool(
            images and band.height < union(images).height + 2 * _MAX_PADDING
        )
    if any(_stands_apart(subcaption, band) for subcaption in subcaptions_in(inside)):
        return False
    prose = [line for line in inside if line.is_prose and len(line.cells) == 1]
    if sum(not holds(band, line) for line in prose) > len(inside) / 5:
        return False
    content = union([*map(extent, inside), *images])
    padding = content.top - band.top, band.bottom - content.bottom
    if min(padding) > _MAX_PADDING and all(
        len(line.cells) == 1 and line.size > body_size - 0.4 for line in inside
    ):
        return False  # It is the text between two floats.
    if has_caption and max(padding) < _MAX_PADDING:
        return True
    full_lines = sum(
        line.size > body_size - 0.4 and line.right > line.margins[1] - 3 and line.left < line.margins[0] + 3
        for line in prose
    )
    return (
        max(padding) < 4 * _MAX_PADDING
        and full_lines <= max(1, len(inside) / 3)
        and len(prose) <= max(25, 0.7 * len(inside))
    )


def _stands_apart(subcaption: list[TextLine], band: Box) -> bool:
    """Whether lines that start like a subcaption are one, rather than a row: centred, overhanging or a paragraph."""
    line = subcaption[0]
    is_centred = line.left > band.left + 8 and abs(line.left + line.right - band.left - band.right) < 10
    is_paragraph = len(subcaption) > 1 and line.right > band.right - 2
    return len(line.cells) == 1 and (is_centred or is_paragraph or line.left < band.left - 2)


def subcaption_owners(
    subcaptions: list[list[TextLine]], frames: list[Box], reach: float
) -> dict[TextLine, Box]:
    """The frame that each line of these subcaptions belongs to. It may lie nearer to the next frame than to its own."""
    boxes = [union(map(extent, lines)) for lines in subcaptions]
    owners: dict[TextLine, Box] = {}
    near = [[f for f in frames if f.gaps(box)[0] < 0 and -3 < f.gaps(box)[1] < reach] for box in boxes]
    are_above = any(all(f.top > box.top for f in own) for box, own in zip(boxes, near, strict=True) if own)
    for lines, box, own in zip(subcaptions, boxes, near, strict=True):
        if own:
            owner = min(own, key=lambda frame: ((frame.top > box.top) != are_above, frame.gaps(box)[1]))
            owners |= dict.fromkeys(lines, owner)
    return owners


def split_between_frames(lines: list[TextLine], frames: list[Box]) -> list[TextLine]:
    """Split the lines that run through frames which stand side by side."""
    middles = {
        (first.right + second.left) / 2
        for first, second in permutations(frames, 2)
        if first.right < second.left + 2 and first.gaps(second)[1] < 0
    }
    for middle in sorted(middles):
        lines = [part for line in lines for part in _split_at(line, middle)]
    return lines


def _split_at(line: TextLine, x: float) -> list[TextLine]:
    left = [word for cell in line.cells if cell[-1].right < x + 3 for word in cell]
    right = [
        word for cell in line.cells if cell[0].left >= x - 3 and cell[-1].right >= x + 3 for word in cell
    ]
    if left and right and len(left) + len(right) == len(line.words):
        return [TextLine(left, line.page), TextLine(right, line.page)]
    return [line]


def is_row(line: TextLine) -> bool:
    """Whether the line looks like a table's row: it has cells, a figure that is set off, or few words."""
    if len(line.cells) > 1 or (line.word_share < 0.5 and len(line.words) > 3 and not line.has_math):
        return True
    gaps = [b.left - a.right for a, b in pairwise(line.words)]
    return (
        len(gaps) > 1
        and line.words[-1].text[0].isdecimal()
        and gaps[-1] > max(0.6 * line.size, 1.5 * min(gaps))
    )


def rows_beyond(box: Box, lines: list[TextLine], direction: int) -> list[TextLine]:
    """The rows of a table that go on below a rule or a frame (`direction` is 1) or above it (-1)."""
    edge = box.bottom if direction > 0 else box.top
    beyond = [
        line
        for line in lines
        if line.left < box.right and line.right > box.left and direction * (line.baseline - edge) > 0
    ]
    rows: list[TextLine] = []
    for line in sorted(beyond, key=lambda line: direction * line.baseline):
        is_near = abs(line.baseline - (rows[-1].baseline if rows else edge)) < 1.7 * line.size
        if not (is_near and is_row(line) and box.left - 1 < line.left and line.right < box.right + 1):
            break
        rows.append(line)
    return rows


def unruled_rows(caption: Box, lines: list[TextLine], direction: int) -> list[TextLine]:
    """The lines with several cells below a caption (`direction` is 1) or above it (-1), if they could be a table."""
    edge = caption.bottom if direction > 0 else caption.top
    beyond = (
        line
        for line in lines
        if line.left < caption.right and line.right > caption.left and direction * (line.baseline - edge) > 0
    )
    rows: list[TextLine] = []
    for line in sorted(beyond, key=lambda line: direction * line.baseline):
        if abs(line.baseline - (rows[-1].baseline if rows else edge)) > (2.2 if rows else 4) * line.size:
            break
        if len(line.cells) == 1 and (line.is_prose or line.left < line.margins[0] + 3):
            break
        rows.append(line)
    return rows[::direction] if sum(len(line.cells) > 1 for line in rows) > 1 else []
