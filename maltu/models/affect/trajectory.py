"""How valence moves through a conversation: its Fourier smoothing, and a picture of it."""

import io
from collections.abc import Sequence

import numpy as np

POINTS = 100
FEWEST_TO_SMOOTH = 6  # from fewer values, the curve would be all filter and no conversation

_PADDED = 3  # zeros make the signal this many times as long, so that its end does not wrap round to its start
_COMPONENTS = 2

_WIDTH, _HEIGHT, _MARGIN = 1800, 900, 130  # drawn at twice the size, then scaled down to smooth the edges
_PLEASANT, _UNPLEASANT, _INK, _FAINT = "#f0a63c", "#5b8fd0", "#30363d", "#c4c9d0"


def smoothed(valences: Sequence[float]) -> list[float] | None:
    """The lowest frequencies of the valences, as POINTS values from start to end."""
    if len(valences) < FEWEST_TO_SMOOTH:
        return None
    spectrum = np.fft.rfft(valences, _PADDED * len(valences))[: _PADDED * _COMPONENTS]
    curve: list[float] = (np.fft.irfft(spectrum, _PADDED * POINTS)[:POINTS] * POINTS / len(valences)).tolist()
    return curve


def trajectory_png(valences: Sequence[float]) -> bytes:
    """A bar per message under the smoothed curve. Faces stand in for words, so it reads in any language."""
    from PIL import Image, ImageDraw

    image = Image.new("RGB", (_WIDTH, _HEIGHT), "white")
    draw = ImageDraw.Draw(image)
    curve = smoothed(valences) or []
    middle, left, span = _HEIGHT / 2, 1.6 * _MARGIN, _WIDTH - 2.2 * _MARGIN
    unit = (middle - _MARGIN) / max([2.0, *map(abs, [*valences, *curve])])
    step = span / max(1, len(valences))

    draw.line([(left, middle), (left + span, middle)], _FAINT, 4)
    for number, valence in enumerate(valences):
        centre, half = left + (number + 0.5) * step, min(0.35 * step, 40)
        top, bottom = sorted((middle, middle - valence * unit))
        colour = _PLEASANT if valence > 0 else _UNPLEASANT if valence < 0 else _FAINT
        draw.rounded_rectangle((centre - half, top - 6, centre + half, bottom + 6), 6, colour)
    if curve:
        across = np.linspace(left + step / 2, left + span + step / 2, POINTS, endpoint=False).tolist()
        points = [(x, middle - y * unit) for x, y in zip(across, curve, strict=True) if x <= left + span]
        draw.line(points, _INK, 9, joint="curve")

    for y, colour, smiling in (1.3 * _MARGIN, _PLEASANT, True), (_HEIGHT - 1.3 * _MARGIN, _UNPLEASANT, False):
        x = 0.8 * _MARGIN
        draw.circle((x, y), 56, colour)
        for side in -20, 20:
            draw.circle((x + side, y - 14), 7, _INK)
        mouth = (x - 28, y - 20, x + 28, y + 32) if smiling else (x - 28, y + 14, x + 28, y + 66)
        draw.arc(mouth, *((25, 155) if smiling else (205, 335)), _INK, 7)
    image.reduce(2).save(png := io.BytesIO(), "PNG")
    return png.getvalue()
