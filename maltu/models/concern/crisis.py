"""Whether a message calls for a crisis referral: by the rules, or failing those by a lexical model."""

from functools import cache

from maltu.features.grams import Grams, hashed_grams
from maltu.files import data_file
from maltu.language.crisis import Crisis, crisis_in
from maltu.language.types import Analysis
from maltu.models.archive import Archive
from maltu.models.linear import LinearModel

WEIGHTS = data_file(__file__, "concern.zip")
NAME = "crisis"

# Signs are mostly short, and a long message gathers score by chance, so the bar rises with each morpheme.
_LOWEST_BAR, _HIGHEST_BAR, _BAR_STEP, _SHORT_MORPHEMES = -0.1, 0.15, 0.05, 10


@cache
def _model() -> LinearModel:
    return LinearModel.from_arrays(Archive.load(WEIGHTS).arrays, NAME)


def crisis_of(analysis: Analysis, grams: Grams | None = None) -> Crisis | None:
    """Oblique wording is too various for rules. What only the model finds is `possible`, and is asked about."""
    if crisis := crisis_in(analysis):
        return crisis
    if analysis.language is None:
        return None
    model = _model()
    (score,) = model.scores(model.totals(hashed_grams(analysis) if grams is None else grams))
    if score <= _LOWEST_BAR:
        return None
    bar = min(_LOWEST_BAR + _BAR_STEP * (len(analysis.forms) - _SHORT_MORPHEMES), _HIGHEST_BAR)
    return "possible" if score > bar else None
