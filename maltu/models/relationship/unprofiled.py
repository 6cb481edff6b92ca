"""Reading the relationship without a guess at gender or age."""

from maltu.features.message import COUNTED
from maltu.models.reading import Profile
from maltu.models.relationship.evidence import AGE, GENDER, PROFILE
from maltu.models.relationship.reader import Inference, RelationshipState


def without_profile(state: RelationshipState, inference: Inference) -> Inference:
    """One model scores all three, so what a message said of the other two is wiped before anything is kept."""
    for values, offset in (state.odds, 0), (state.carried, 0), (state.stretch.sums, len(COUNTED)):
        values[offset + GENDER.start : offset + AGE.stop] = [0.0] * (AGE.stop - GENDER.start)
    state.ages = []
    features = {name: value for name, value in inference.features.items() if name not in PROFILE}
    return inference._replace(profile=Profile(None, None), features=features)
