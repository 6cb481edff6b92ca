"""Following one speaker: evidence accumulates over messages and sessions, and decays."""

import math
from dataclasses import dataclass, field
from operator import add, sub
from typing import NamedTuple

from maltu.features.context import CONTEXT
from maltu.features.message import COUNTED, MessageFeatures
from maltu.features.session import Totals
from maltu.models.linear import softmax
from maltu.models.reading import Profile
from maltu.models.relationship.bundle import Bundle
from maltu.models.relationship.evidence import (
    AGE,
    GENDER,
    PROFILE,
    RELATIONSHIP,
    STRETCH,
    carried_odds,
    evidence_row,
    profile_features,
    substance,
)
from maltu.people import AGES, GENDERS, RELATIONSHIPS, Relationship

_FIRST_LABEL_AT_ONCE = 0.75
_FIRST_LABEL_LEAD, _FIRST_LABEL_MESSAGES = 1.3, 2
_CHANGE_LEAD, _CHANGE_MESSAGES = 2.0, 3

_SURE_OF_GENDER = 0.82
_SURE_OF_AGE = 0.55
_CALLS_KEPT = 3

_SESSION_FEATURES = (*COUNTED, *CONTEXT, *PROFILE, "messages")


@dataclass(slots=True)
class RelationshipState:
    session: Totals = field(default_factory=Totals)
    stretch: Totals = field(default_factory=Totals)  # COUNTED, then the lexical model's totals
    # Log-odds, laid out as the lexical model's outputs: those of earlier stretches, and those with this one added.
    carried: list[float] = field(default_factory=lambda: [0.0] * AGE.stop)
    odds: list[float] = field(default_factory=lambda: [0.0] * AGE.stop)
    time: float | None = None
    bundle: int = 0  # the fingerprint of the bundle whose totals `stretch` holds
    label: Relationship | None = None
    challenger: Relationship | None = None
    challenges: int = 0
    calls: list[str] = field(default_factory=list)  # the latest forms of address

    @property
    def probabilities(self) -> dict[Relationship, float]:
        return dict(zip(RELATIONSHIPS, softmax(self.odds[RELATIONSHIP]), strict=True))


class Inference(NamedTuple):
    probabilities: dict[Relationship, float]
    profile: Profile
    features: dict[str, float]
    new_session: bool


def _carry(state: RelationshipState, idle_seconds: float) -> None:
    parts = RELATIONSHIP, GENDER, AGE
    state.carried = [odds for part in parts for odds in carried_odds(state.odds[part], idle_seconds)]
    state.stretch = Totals()


def _settle_label(state: RelationshipState, probabilities: dict[Relationship, float], own: list[float]) -> None:
    """`own` has this message's lexical totals. One striking message colours its whole stretch, but counts once."""
    leader = max(probabilities, key=probabilities.__getitem__)
    if leader != state.challenger:
        state.challenger, state.challenges = leader, 0
    if state.label is None:
        if probabilities[leader] >= _FIRST_LABEL_LEAD * sorted(probabilities.values())[-2]:
            state.challenges += 1
        needed = 1 if probabilities[leader] >= _FIRST_LABEL_AT_ONCE else _FIRST_LABEL_MESSAGES
    else:
        if probabilities[leader] >= _CHANGE_LEAD * probabilities[state.label]:
            state.challenges += own[RELATIONSHIPS.index(leader)] == max(own[RELATIONSHIP])
        needed = _CHANGE_MESSAGES
    if state.challenges >= needed:
        state.label, state.challenges = leader, 0


def _if_sure(names: tuple[str, ...], probabilities: list[float], threshold: float) -> dict[str, float] | None:
    return dict(zip(names, probabilities, strict=True)) if max(probabilities) >= threshold else None


def _drop_spoilt_evidence(state: RelationshipState) -> None:
    """A bundle with NaN weights could once be loaded, and NaN never decays."""
    if not math.isfinite(sum(state.odds) + sum(state.carried) + sum(state.stretch.sums)):
        state.stretch, state.carried, state.odds = Totals(), [0.0] * AGE.stop, [0.0] * AGE.stop


class RelationshipReader:
    def __init__(self, bundle: Bundle, session_minutes: float) -> None:
        self.bundle = bundle
        self._session_seconds = session_minutes * 60

    def read(
        self, state: RelationshipState, message: MessageFeatures, time: float, context: list[float], partner_male: float
    ) -> Inference:
        bundle = self.bundle
        _drop_spoilt_evidence(state)
        idle = 0.0 if state.time is None else max(0.0, time - state.time)
        new_session = state.time is None or idle > self._session_seconds
        if new_session or state.bundle != bundle.fingerprint:
            state.session, state.bundle = Totals(), bundle.fingerprint
            _carry(state, idle)
        elif state.stretch.messages == STRETCH:
            _carry(state, idle)
        state.time = time

        stretch = state.stretch
        state.session.add(message.counts)
        own = bundle.lexical.totals(message.grams_and_cues)
        stretch.add(message.counts + own)
        scores = bundle.lexical.scores(stretch.sums[len(COUNTED) :])
        row = evidence_row(stretch.means()[: len(COUNTED)], context, scores, partner_male, stretch.messages)
        # The profile's prior stays out of the odds, or every stretch would count it again.
        prior, weight = bundle.lexical.bias, substance(row)
        fresh = bundle.log_odds(row, scores)
        fresh += [weight * odds for odds in map(sub, scores[GENDER.start :], prior[GENDER.start :])]
        state.odds = list(map(add, state.carried, fresh))

        probabilities = state.probabilities
        _settle_label(state, probabilities, own)
        for use, _, word in message.addresses:
            if use == "calls" and word not in state.calls:
                state.calls = [*state.calls, word][-_CALLS_KEPT:]

        genders = softmax(list(map(add, state.odds[GENDER], prior[GENDER])))
        ages = softmax(list(map(add, state.odds[AGE], prior[AGE])))
        values = [*state.session.means(), *context, *profile_features(genders, ages, partner_male)]
        return Inference(
            probabilities,
            Profile(_if_sure(GENDERS, genders, _SURE_OF_GENDER), _if_sure(AGES, ages, _SURE_OF_AGE)),
            dict(zip(_SESSION_FEATURES, [*values, state.session.messages], strict=True)),
            new_session,
        )
