"""The row of evidence that the forest sees, built the same way in training and in serving."""

from collections.abc import Sequence
from operator import mul

from maltu.features.context import CONTEXT
from maltu.features.message import COUNTED
from maltu.models.linear import softmax
from maltu.people import AGES, GENDERS, RELATIONSHIPS

# A session is judged in stretches of at most this many messages, so that a long one can still change course.
STRETCH = 10
# Stretches by one person are far from independent, so only this share of the odds is carried into the next...
_CARRIED_SHARE = 0.6
# ...and no class falls further behind than this in log-odds, so that one clear stretch can overturn any past.
_LONGEST_LEAD = 2.5
_HALF_LIFE_SECONDS = 365 * 86400
# Odds are fitted on written or familiar people, and overstate what is known of anyone else; see the model card.
_TRUST = 0.5

PROFILE = ("gender", "age", "homogeneity")
LEXICAL = tuple(f"sounds_{name}" for name in RELATIONSHIPS)
COLUMNS = (*COUNTED, *CONTEXT, *PROFILE, *LEXICAL, "messages")

# Where each target sits among the lexical model's outputs.
RELATIONSHIP = slice(0, len(RELATIONSHIPS))
GENDER = slice(RELATIONSHIP.stop, RELATIONSHIP.stop + len(GENDERS))
AGE = slice(GENDER.stop, GENDER.stop + len(AGES))

_MORPHEMES = COLUMNS.index("morphemes")
_HALF_WEIGHT_MORPHEMES = 3
_DECADES = [int(age[:2]) for age in AGES]


def maleness(gender: str | None) -> float:
    """The paper's coding of gender, halfway when unknown."""
    return {"female": 0.0, "male": 1.0}.get(gender or "", 0.5)


def profile_features(genders: Sequence[float], ages: Sequence[float], partner_male: float) -> list[float]:
    """PROFILE from probabilities. As in the paper, 1 means a man, and a homogeneity of 1 means different genders."""
    female, male = genders
    return [male, sum(map(mul, ages, _DECADES)), female * partner_male + male * (1 - partner_male)]


def evidence_row(
    means: list[float], context: list[float], scores: list[float], partner_male: float, messages: int
) -> list[float]:
    """Values in the order of COLUMNS, from a stretch's mean counts and its lexical scores."""
    profile = profile_features(softmax(scores[GENDER]), softmax(scores[AGE]), partner_male)
    return [*means, *context, *profile, *scores[RELATIONSHIP], messages]


def substance(row: Sequence[float]) -> float:
    """From 0 to 1, how much has been said. Scores are normalised by length, and one word must not count as a page."""
    morphemes = row[_MORPHEMES] * row[-1]
    return morphemes / (morphemes + _HALF_WEIGHT_MORPHEMES)


def stated(odds: Sequence[float]) -> list[float]:
    """The probabilities to report for these log-odds."""
    return softmax([_TRUST * value for value in odds])


def carried_odds(odds: list[float], idle_seconds: float) -> list[float]:
    """What the next stretch starts from, given the log-odds at the end of this one."""
    share = _CARRIED_SHARE * 0.5 ** (idle_seconds / _HALF_LIFE_SECONDS)
    leader = max(odds)
    return [share * max(value - leader, -_LONGEST_LEAD / _CARRIED_SHARE) for value in odds]
