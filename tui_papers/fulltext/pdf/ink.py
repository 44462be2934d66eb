"""Finds where a PDF's drawing object leaves ink. PDFium's own bounds include what is clipped away or white.

A "form" is an object that groups others. Boxes here are in the coordinates of the object's parent, with y growing
upwards, so a box's `top` is its lower edge.
"""

from ctypes import c_float, c_int, c_uint
from typing import Any

import pypdfium2
from pypdfium2 import raw

from tui_papers.fulltext.pdf.boxes import Box, union

_MAX_FORM_PARTS = 1500  # A form with more is taken at its bounds, for speed.
_MAX_DEPTH = 6
_THIN = 2.0  # points; the bounds of a thinner path are near enough
_MAX_CLIP_POINTS = 40  # A clipping path with more is ignored.


def bounds(item: Any) -> Box:
    edges = c_float(), c_float(), c_float(), c_float()
    raw.FPDFPageObj_GetBounds(item, *edges)
    return Box(*(edge.value for edge in edges))


def form_parts(form: Any) -> tuple[list[Any], Any]:
    """The objects in a form, and the matrix that places them in the form's parent."""
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(form, matrix)
    parts = [raw.FPDFFormObj_GetObject(form, index) for index in range(raw.FPDFFormObj_CountObjects(form))]
    return parts, pypdfium2.PdfMatrix.from_raw(matrix)


def inked(item: Any, depth: int = 0) -> Box | None:
    """The box of what the object shows, or None if it shows nothing."""
    kind = raw.FPDFPageObj_GetType(item)
    box: Box | None = bounds(item)
    if kind == raw.FPDF_PAGEOBJ_PATH:
        if _is_white(item):
            return None
        if box and min(box.width, box.height) > _THIN:
            box = _straight_stroke(item) or box
    if (
        kind == raw.FPDF_PAGEOBJ_FORM
        and depth < _MAX_DEPTH
        and raw.FPDFFormObj_CountObjects(item) <= _MAX_FORM_PARTS
    ):
        box = _inked_by_form(item, depth)
    clip = raw.FPDFPageObj_GetClipPath(item)
    for path in range(raw.FPDFClipPath_CountPaths(clip) if clip else 0):
        if box and (visible := _clip_box(clip, path)):
            box = box.within(visible)
    return box


def _inked_by_form(form: Any, depth: int) -> Box | None:
    parts, matrix = form_parts(form)
    box: Box | None = None
    for part in parts:
        if not (box and box.contains(bounds(part))) and (more := inked(part, depth + 1)):
            box = union([box or more, more])
    return box and Box(*matrix.on_rect(*box))


def is_one_stroke(item: Any) -> bool:
    """Whether the object is a path that is one straight line."""
    return bool(raw.FPDFPath_CountSegments(item) == 2)


def _straight_stroke(path: Any) -> Box | None:
    """The box of a path that is one level or upright stroke, as XeTeX draws rules. Its bounds are twice as thick."""
    if not is_one_stroke(path):
        return None
    x0, y0, x1, y1, width, matrix = c_float(), c_float(), c_float(), c_float(), c_float(), raw.FS_MATRIX()
    raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(path, 0), x0, y0)
    raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(path, 1), x1, y1)
    is_level, is_upright = y0.value == y1.value, x0.value == x1.value
    if is_level == is_upright or not raw.FPDFPageObj_GetStrokeWidth(path, width):
        return None
    raw.FPDFPageObj_GetMatrix(path, matrix)
    line = union(Box(x.value, y.value, x.value, y.value) for x, y in ((x0, y0), (x1, y1)))
    stroke = line.padded(0, width.value / 2) if is_level else line.padded(width.value / 2, 0)
    return Box(*pypdfium2.PdfMatrix.from_raw(matrix).on_rect(*stroke))


def _is_white(path: Any) -> bool:
    fill, is_stroked = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
    for is_used, colour_of in (
        (fill, raw.FPDFPageObj_GetFillColor),
        (is_stroked, raw.FPDFPageObj_GetStrokeColor),
    ):
        red, green, blue, alpha = c_uint(), c_uint(), c_uint(), c_uint(255)
        if is_used.value:
            colour_of(path, red, green, blue, alpha)
            if alpha.value and min(red.value, green.value, blue.value) < 253:
                return False
    return True


def _clip_box(clip: Any, path: int) -> Box | None:
    count = raw.FPDFClipPath_CountPathSegments(clip, path)
    if not 0 < count <= _MAX_CLIP_POINTS:
        return None
    x, y, points = c_float(), c_float(), []
    for index in range(count):
        raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
        points.append(Box(x.value, y.value, x.value, y.value))
    return union(points)
