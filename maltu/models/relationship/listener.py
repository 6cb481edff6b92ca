"""Whether talk of love or family is aimed at the listener, or is about someone else."""

from operator import itemgetter

from maltu.features.message import COUNTED
from maltu.people import RELATIONSHIPS, Relationship

_AIMED_AND_OTHER: dict[Relationship, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "family": (
        ("calls_family", "calls_sibling", "you_spouse", "our_kin"),
        ("names_family", "mentions_family", "mentions_sibling", "about_bot"),
    ),
    "lover": (
        ("calls_lover", "calls_sibling", "fond", "tender", "misses", "hearts"),
        (
            *("third_person", "names_family", "mentions_family"),
            *("mentions_sibling", "names_work", "mentions_work", "about_bot"),
        ),
    ),
}
INTIMATE = tuple(_AIMED_AND_OTHER)
_CUES = [[itemgetter(*map(COUNTED.index, cues)) for cues in both] for both in _AIMED_AND_OTHER.values()]
_NUMBERS = [RELATIONSHIPS.index(name) for name in INTIMATE]

# Whoever came up first stays in view: after 엄마랑 싸웠어, 엄마 미워 is about her,
# and after 엄마 나 왔어, 엄마가 means "you".
_BACK, _AWAY = 0.8, 0.3  # steps against the run
_LEAST_AIM, _MOST_AIM = -2.0, 2.0
# Mistaking someone for a lover or a relative does the most harm, so these classes start behind, in log-odds.
_HANDICAP, _PER_AIM = 1.3, 2.0


def aims_after(aims: list[float], counts: list[float]) -> list[float]:
    """For each of INTIMATE, above 0 while the talk is aimed at the listener, and below while it is about others."""
    after = []
    for aim, (aimed, other) in zip(aims, _CUES, strict=True):
        if any(aimed(counts)):
            aim = min(_MOST_AIM, aim + (1 if aim >= 0 else _BACK))
        elif any(other(counts)):
            aim = max(_LEAST_AIM, aim - (1 if aim <= 0 else _AWAY))
        after.append(aim)
    return after


def handicapped(odds: list[float], aims: list[float], label: Relationship | None) -> list[float]:
    """`odds` as they count towards a change of label."""
    if label in INTIMATE:  # 여보 may turn out to be a lover, and that correction harms nobody
        return odds
    odds = odds.copy()
    for number, aim in zip(_NUMBERS, aims, strict=True):
        odds[number] -= max(0.0, _HANDICAP - _PER_AIM * aim)
    return odds
