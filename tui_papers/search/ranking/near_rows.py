"""Decide which close matches are listed among the first ten rows, and not after all the matches.

A "close match" lacks some of the query's words. If a word was misremembered, the matches have all the words by chance,
and the wanted paper is a close match with a better score.
"""

from collections.abc import Sequence

_LEAD_MARGIN = 0.25  # the score by which a close match must beat every match to come first
_FIRST_ROWS = 10
_MAX_GROUP = 3  # close matches that may end the first rows


def near_rows(match_scores: Sequence[float], near_scores: Sequence[float]) -> list[int]:
    """The rows of the first few close matches, given the scores of both kinds in their listed order.

    The best one leads if it clearly outscores every match. The next ones end the first rows as one group, each if it
    outscores the match that it pushes out of them.
    """
    if not match_scores or not near_scores:
        return []
    leads = near_scores[0] > match_scores[0] + _LEAD_MARGIN
    size = 0
    for score in near_scores[leads:][:_MAX_GROUP]:
        pushed_out = _FIRST_ROWS - 1 - size - leads
        if pushed_out < len(match_scores) and score <= match_scores[pushed_out]:
            break
        size += 1
    start = _FIRST_ROWS - size
    return [0] * leads + (list(range(start, _FIRST_ROWS)) if start < leads + len(match_scores) else [])
