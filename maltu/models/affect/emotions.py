"""Expressed emotions over a ten-minute window, and the experienced emotions that follow from them."""

from collections.abc import Sequence
from operator import add, mul

WINDOW_SECONDS = 600
PSEUDO_COUNT = 0.02  # without it, an emotion that is never expressed can never be experienced

_ROW_SECONDS = 60  # messages this close share a row, which bounds the window's size
_LEAST_RELATEDNESS = 0.01

Matrix = Sequence[Sequence[float]]


def update_window(window: list[list[float]], time: float, counts: Sequence[float] | None) -> list[float] | None:
    """Add a message's counts to `window`, whose rows are a time and counts, and return each emotion's share."""
    if window:
        window[:] = [row for row in window if -_ROW_SECONDS < time - row[0] < WINDOW_SECONDS]
    if counts:
        if window and time - window[-1][0] < _ROW_SECONDS:
            window[-1][1:] = map(add, window[-1][1:], counts)
        else:
            window.append([time, *counts])
    if not window:
        return None
    _, *sums = window[0] if len(window) == 1 else map(sum, zip(*window, strict=True))
    total = sum(sums)
    return [count / total for count in sums]


class Experience:
    """The paper's three equations, for a matrix of similarities between the emotions' words."""

    def __init__(self, relatedness: Matrix, pseudo_count: float = PSEUDO_COUNT) -> None:
        clipped = [[max(value, _LEAST_RELATEDNESS) for value in row] for row in relatedness]
        self._likelihood = [[value / sum(row) for value in row] for row in clipped]  # [i][j] is L(j|i)
        self._columns = list(zip(*self._likelihood, strict=True))
        self._pseudo_count = pseudo_count

    def __call__(self, expressed: Sequence[float]) -> list[float]:
        """E(b) = Σa T(b|a) p(a), where T(b|a) = L(a|b) p(b) / Σk L(a|k) p(k); p(b) is taken out of the sum."""
        total = 1 + self._pseudo_count * len(expressed)
        prior = [(share + self._pseudo_count) / total for share in expressed]
        ratios = [share / sum(map(mul, column, prior)) for share, column in zip(prior, self._columns, strict=True)]
        return [share * sum(map(mul, row, ratios)) for share, row in zip(prior, self._likelihood, strict=True)]
