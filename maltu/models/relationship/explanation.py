"""Which cues are behind the current reading."""

from maltu.features.cues import CUES
from maltu.features.message import COUNTED
from maltu.models.relationship.bundle import Bundle
from maltu.models.relationship.evidence import RELATIONSHIP
from maltu.models.relationship.reader import RelationshipState
from maltu.people import RELATIONSHIPS, Relationship

WORDING = "wording"

_MOST_REASONS = 3
_LEAST_LIFT = 1.25  # how much commoner a cue must be in the class than in the others


def reasons(bundle: Bundle, state: RelationshipState, label: Relationship) -> list[str]:
    """The session's cues that are most typical of `label`, strongest first, then WORDING if the words agree."""
    if not state.session.messages or state.bundle != bundle.fingerprint:
        return []
    number = RELATIONSHIPS.index(label)
    shown = dict(zip(COUNTED, state.session.sums, strict=True))
    lifts = {cue: bundle.lifts[cue][number] for cue in CUES if shown[cue] and cue in bundle.lifts and cue != "english"}
    found = [cue for cue in sorted(lifts, key=lambda cue: -lifts[cue]) if lifts[cue] >= _LEAST_LIFT]
    scores = bundle.lexical.scores(state.stretch.sums[len(COUNTED) :])[RELATIONSHIP]
    return [*found[:_MOST_REASONS], *([WORDING] if scores[number] == max(scores) else [])]
