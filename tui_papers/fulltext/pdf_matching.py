"""Finds where each block of a paper's web page is printed in the same paper's PDF.

A figure, table or algorithm is found by its caption, and prose by the runs of words that occur in only one of the PDF's
blocks. What lies between two such paragraphs (formulas, headings, short or repeated text) is aligned letter by letter.
A block that fits no part of the PDF well is left out, since a wrong picture is worse than none.
"""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from tui_papers.fulltext.document import Block, Float, Picture, floats_in, rest_of_float
from tui_papers.fulltext.float_names import LABEL

_SIMILAR_CAPTION = 70  # percent, for floats of the same number
_SAME_CAPTION = 95  # percent, for floats that the page numbers differently
_CAPTION_LENGTH = 1000  # letters that are compared
_MIN_CAPTION_LENGTH = 20  # letters, below which a caption says too little without its number
_MAX_FLOATS = 500  # Each caption is compared with each.
_MIN_SHARED_NUMBERS = 0.8  # of the numbers in the smaller of two tables
_MIN_DRAWING_HEIGHT = 15  # points
_MIN_UNIQUE_RUNS = 3
_MIN_SHARED_RUNS = 0.5
_MIN_ALIGNED_LETTERS = 0.7
_MIN_PART = 0.15  # of a block, or of the PDF's block, that must be shared for the two to count as overlapping
_MAX_STRETCH = 20_000  # letters that are aligned at once, which takes quadratic time
_MAX_STRETCH_BLOCKS = 300

_WordRun = tuple[str, str, str]


def printed_pictures(page: Sequence[Block], pdf: Sequence[Block]) -> dict[int, tuple[Picture, ...]]:
    """The PDF's pictures of the page's blocks, by each block's index."""
    matches = _by_words(page, pdf)
    matches |= _between(page, pdf, matches)
    pictures = {
        index: tuple(dict.fromkeys(picture for at in found for picture in pdf[at].pictures))
        for index, found in matches.items()
    }
    pictures = {index: found for index, found in (pictures | _of_floats(page, pdf)).items() if found}
    return pictures | dict(_of_drawings(page, pdf, pictures))


def _folded(text: str) -> str:
    """The text without case, accents, and the forms that letters take in formulas."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).lower()


def _letters(text: str) -> str:
    """The text's letters and digits. A page and a PDF differ in their spaces, hyphens and brackets."""
    return re.sub(r"[\W_]", "", _folded(text))


def _is_in_float(block: Block) -> bool:
    return " " in block.name and not block.name.startswith("equation")


# Figures, tables and algorithms


def _of_floats(page: Sequence[Block], pdf: Sequence[Block]) -> dict[int, tuple[Picture, ...]]:
    """The picture of each float with a caption, for its caption and the blocks that follow it."""
    ours, theirs = (
        [each for each in floats_in(blocks) if each.caption][:_MAX_FLOATS] for blocks in (page, pdf)
    )
    pictures: dict[int, tuple[Picture, ...]] = {}
    for own, other in _same_floats(ours, theirs):
        body = rest_of_float(page, own.block)
        if other.picture and _have_same_numbers(body, rest_of_float(pdf, other.block)):
            pictures |= dict.fromkeys(range(own.block, own.block + len(body)), (other.picture,))
    return pictures


def _caption_letters(captioned: Float) -> str:
    label = LABEL.match(captioned.caption)
    return _letters(captioned.caption[label.end() if label else 0 :])[:_CAPTION_LENGTH]


def _same_floats(ours: list[Float], theirs: list[Float]) -> Iterator[tuple[Float, Float]]:
    """The pairs whose captions are each other's closest, if they have the same number too, or no rival."""
    our_captions, their_captions = (list(map(_caption_letters, floats)) for floats in (ours, theirs))
    scores = [
        [
            fuzz.ratio(caption, text) if own.kind == other.kind else -1
            for other, text in zip(theirs, their_captions, strict=True)
        ]
        for own, caption in zip(ours, our_captions, strict=True)
    ]
    columns = list(zip(*scores, strict=True))
    their_best = list(map(max, columns))
    for own, caption, row in zip(ours, our_captions, scores, strict=True):
        best = max(row, default=0)
        for at in (at for at, score in enumerate(row) if score == best == their_best[at]):
            text = their_captions[at]
            length = min(len(text), len(caption))  # The PDF's caption may be cut short, or run on.
            is_long = length >= _MIN_CAPTION_LENGTH
            start = fuzz.ratio(text[:length], caption[:length]) if is_long else 0
            if theirs[at].name == own.name:
                is_same = max(best, start) >= _SIMILAR_CAPTION
            else:
                is_same = (
                    is_long and best >= _SAME_CAPTION and row.count(best) == columns[at].count(best) == 1
                )
            if is_same:
                yield own, theirs[at]
                break


def _have_same_numbers(own: Sequence[Block], other: Sequence[Block]) -> bool:
    """False if both floats have tables and their numbers differ, as they may in another version of the paper."""
    ours, theirs = (
        Counter(n for block in blocks if block.rows for n in re.findall(r"\d+\.\d+|\d\d+", block.plain))
        for blocks in (own, other)
    )
    return (ours & theirs).total() >= _MIN_SHARED_NUMBERS * min(ours.total(), theirs.total())


def _of_drawings(
    page: Sequence[Block], pdf: Sequence[Block], known: dict[int, tuple[Picture, ...]]
) -> Iterator[tuple[int, tuple[Picture, ...]]]:
    """The picture of each display without a number or a caption: the space between its neighbours, in one column."""
    flow = _flow(page)
    on_page: defaultdict[int, list[tuple[Block, Picture]]] = defaultdict(list)
    for block in pdf:
        for picture in block.pictures:
            on_page[picture.page].append((block, picture))
    for before, index, after in zip(flow, flow[1:], flow[2:], strict=False):
        if index in known or not page[index].name or before not in known or after not in known:
            continue
        above, below = known[before][-1], known[after][0]
        top, bottom, middle = above.box[1], below.box[3], (above.box[0] + above.box[2]) / 2
        column = [pair for pair in on_page[above.page] if pair[1].box[0] < middle < pair[1].box[2]]
        is_same_column = (
            below.page == above.page and below.box[0] < above.box[2] and above.box[0] < below.box[2]
        )
        has_float = any(_is_in_float(block) and bottom < picture.box[3] < top for block, picture in column)
        if is_same_column and not (above.turns or has_float) and top - bottom > _MIN_DRAWING_HEIGHT:
            boxes = [above.box, below.box, *(p.box for block, p in column if block.kind == "paragraph")]
            box = min(box[0] for box in boxes), bottom, max(box[2] for box in boxes), top
            yield index, (above._replace(box=box),)


# Prose


def _word_runs(block: Block) -> list[_WordRun]:
    """Each three words in a row. Citations are left out, since the page may write them in another style."""
    edges = [0, *(edge for citation in sorted(block.citations) for edge in citation[:2]), len(block.text)]
    parts = (block.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    words = re.findall(r"[^\W\d_]{2,}", _folded(block.plain if block.rows else " ".join(parts)))
    return list(zip(words, words[1:], words[2:], strict=False))


def _by_words(page: Sequence[Block], pdf: Sequence[Block]) -> dict[int, list[int]]:
    """For each block of prose whose words can be told from all others, the PDF's blocks that have them."""
    runs = [set(_word_runs(block)) for block in pdf]
    holders: defaultdict[_WordRun, list[int]] = defaultdict(list)
    for at, held in enumerate(runs):
        for run in held:
            holders[run].append(at)
    own_runs = [set(_word_runs(block)) for block in page]
    uses = Counter(run for own in own_runs for run in own)
    matches = {}
    for index, own in enumerate(own_runs):
        if _is_in_float(page[index]) or page[index].kind in ("formula", "gap", "heading"):
            continue
        votes = Counter(holders[run][0] for run in own if uses[run] == 1 and len(holders.get(run, ())) == 1)
        found = sorted(
            at
            for at, count in votes.items()
            if count >= _MIN_UNIQUE_RUNS
            and len(own & runs[at]) >= _MIN_SHARED_RUNS * min(len(own), len(runs[at]))
        )
        if found and sum(len(own & runs[at]) for at in found) >= _MIN_SHARED_RUNS * len(own):
            matches[index] = found
    return matches


# What lies between


def _flow(blocks: Sequence[Block]) -> list[int]:
    """The indexes of the blocks that come in the same order in any layout, unlike floats and footnotes."""
    return [at for at, block in enumerate(blocks) if block.kind != "note" and not _is_in_float(block)]


def _between(
    page: Sequence[Block], pdf: Sequence[Block], known: dict[int, list[int]]
) -> dict[int, list[int]]:
    """The matches of the blocks in each stretch between two `known` ones."""
    own_flow, other_flow = _flow(page), _flow(pdf)
    place_of = {at: place for place, at in enumerate(other_flow)}
    # Each is a place in the page's flow, and the first and last place of that block in the PDF's.
    anchors = [
        (place, places[0], places[-1])
        for place, index in enumerate(own_flow)
        if (places := [place_of[at] for at in known.get(index, ()) if at in place_of])
    ]
    matches = {}
    ends = (0, 0, 0), (len(own_flow), len(other_flow), len(other_flow))
    for (start, first, _), (end, _, last) in pairwise([ends[0], *anchors, ends[1]] if anchors else []):
        own = own_flow[start : end + 1]
        if not known.keys() >= set(own) and last - first < _MAX_STRETCH_BLOCKS:
            other = other_flow[first : last + 1]
            for place, found in _aligned([page[at] for at in own], [pdf[at] for at in other]).items():
                if own[place] not in known:
                    matches[own[place]] = [other[at] for at in found]
    return matches


def _aligned(own: list[Block], other: list[Block]) -> dict[int, list[int]]:
    """For blocks of the page's stretch, the indexes of their matches in the PDF's stretch."""
    ours, theirs = ([_letters(_wording(block)) for block in blocks] for blocks in (own, other))
    if max(sum(map(len, ours)), sum(map(len, theirs))) > _MAX_STRETCH:
        return {}
    our_numbers, their_numbers = (
        list(dict.fromkeys(block.name for block in blocks if block.name.startswith("equation ")))
        for blocks in (own, other)
    )
    matches = {}
    for index, shared in enumerate(_shared_letters(ours, theirs)):
        length, name = len(ours[index]), own[index].name
        found = [at for at, count in shared.items() if count >= _MIN_PART * min(length, len(theirs[at]))]
        if name in our_numbers and our_numbers == their_numbers:
            matches[index] = [at for at, block in enumerate(other) if block.name == name]
        elif name in our_numbers and len(our_numbers) != len(their_numbers):
            # One side lacks an equation, and the next may look much like it.
            matches[index] = [at for at in found if other[at].name == name]
        elif sum(shared[at] for at in found) >= _MIN_ALIGNED_LETTERS * length and not _has_rival(
            ours[index], "".join(theirs[at] for at in found), ours
        ):
            matches[index] = found
    by_position = _displays_by_position(own, other) if our_numbers == their_numbers else {}
    return matches if any(map(matches.get, by_position)) else matches | by_position


def _has_rival(text: str, printed: str, texts: list[str]) -> bool:
    """Whether another of the page's texts is closer to what is printed, which is too short to hold both."""
    score = fuzz.ratio(text, printed)
    return any(
        its_score > max(score, 100 * _MIN_ALIGNED_LETTERS)
        and len(printed) < len(text) + _MIN_ALIGNED_LETTERS * len(rival)
        for rival, its_score, _ in process.extract(printed, texts, scorer=fuzz.ratio, limit=3)
    )


def _wording(block: Block) -> str:
    if block.kind == "gap":
        return ""
    if block.kind == "formula":
        return block.text
    return f"{block.label.removeprefix('Appendix')} {block.text}" if block.text else block.plain


def _shared_letters(ours: list[str], theirs: list[str]) -> list[Counter[int]]:
    """For each of our texts, how many of its letters are aligned with each of their texts."""
    our_ends, their_ends = (list(accumulate(map(len, texts))) for texts in (ours, theirs))
    shared: list[Counter[int]] = [Counter() for _ in ours]
    for ours_at, theirs_at, size in LCSseq.editops("".join(ours), "".join(theirs)).as_matching_blocks():
        for offset in range(size if size > 2 else 0):  # Any two texts share single letters.
            holder = bisect_right(their_ends, theirs_at + offset)
            shared[bisect_right(our_ends, ours_at + offset)][holder] += 1
    return shared


def _displays_by_position(own: list[Block], other: list[Block]) -> dict[int, list[int]]:
    """Match the displays of two stretches that have nothing else between their first and last blocks.

    This finds a formula whose text cannot be read from the PDF, or that the page has as a drawing.
    """
    ours, theirs = ([at for at, block in enumerate(blocks) if block.name] for blocks in (own, other))
    fills_stretch = ours == list(range(1, len(own) - 1)) and theirs == list(range(1, len(other) - 1))
    may_have_all = len(theirs) >= len(ours) or any(
        other[at].is_doubtful or other[at].kind == "gap" for at in theirs
    )
    return dict.fromkeys(ours, theirs) if fills_stretch and may_have_all else {}
