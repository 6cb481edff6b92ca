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
    stated,
    substance,
)
from maltu.models.relationship.listener import INTIMATE, aims_after, handicapped
from maltu.people import AGES, GENDERS, RELATIONSHIPS, Relationship

# Leads are in log-odds, over the runner-up or the present label.
_LEAD_AT_ONCE = 1.8
_FIRST_LEAD, _FIRST_MESSAGES = 0.25, 2
_CHANGE_LEAD, _CHANGE_MESSAGES = 0.7, 3
# A first label rests on a message or two, so for this many more it gives way at once to a class with a lead.
_TRIAL_MESSAGES = 6

_SURE_OF_GENDER = 0.82
_SURE_OF_AGE = 0.55
_STATED_AGE_IS_TRUE = 0.9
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
    trial: int = 0  # messages left in which the label is easily changed
    calls: list[str] = field(default_factory=list)  # the latest forms of address
    aims: list[float] = field(default_factory=lambda: [0.0] * len(INTIMATE))
    ages: list[str] = field(default_factory=list)  # the bands that the speaker's own account allows

    @property
    def probabilities(self) -> dict[Relationship, float]:
        return dict(zip(RELATIONSHIPS, stated(self.odds[RELATIONSHIP]), strict=True))


class Inference(NamedTuple):
    probabilities: dict[Relationship, float]
    profile: Profile
    features: dict[str, float]
    new_session: bool


def _carry(state: RelationshipState, idle_seconds: float) -> None:
    parts = RELATIONSHIP, GENDER, AGE
    state.carried = [odds for part in parts for odds in carried_odds(state.odds[part], idle_seconds)]
    state.stretch = Totals()


def _settle_label(state: RelationshipState, own: list[float]) -> None:
    """`own` has this message's lexical totals. One striking message colours its whole stretch, but counts once."""
    odds = handicapped(state.odds[RELATIONSHIP], state.aims, state.label)
    *_, second, best = sorted(odds)
    number = odds.index(best)
    if RELATIONSHIPS[number] != state.challenger:
        state.challenger, state.challenges = RELATIONSHIPS[number], 0
    if state.label is None:
        state.challenges += best - second >= _FIRST_LEAD
        needed = 1 if best - second >= _LEAD_AT_ONCE else _FIRST_MESSAGES
        state.trial = _TRIAL_MESSAGES
    elif state.trial:
        state.trial -= 1
        state.challenges += best - odds[RELATIONSHIPS.index(state.label)] >= _FIRST_LEAD
        needed = 1
    else:
        if best - odds[RELATIONSHIPS.index(state.label)] >= _CHANGE_LEAD:
            state.challenges += own[number] == max(own[RELATIONSHIP])
        needed = _CHANGE_MESSAGES
    if state.challenger in INTIMATE and max(state.aims) <= 0:
        needed = max(needed, _FIRST_MESSAGES if best - second >= _LEAD_AT_ONCE else _CHANGE_MESSAGES)
    if state.challenges >= needed:
        state.label, state.challenges = state.challenger, 0


def _if_sure(names: tuple[str, ...], probabilities: list[float], threshold: float) -> dict[str, float] | None:
    return dict(zip(names, probabilities, strict=True)) if max(probabilities) >= threshold else None


def _drop_spoilt_evidence(state: RelationshipState) -> None:
    """A bundle with NaN weights could once be loaded, and NaN never decays."""
    if not math.isfinite(sum(state.odds) + sum(state.carried) + sum(state.stretch.sums)):
        state.stretch, state.carried, state.odds = Totals(), [0.0] * AGE.stop, [0.0] * AGE.stop


def _as_stated(bands: list[str]) -> dict[str, float]:
    rest = (1 - _STATED_AGE_IS_TRUE) / (len(AGES) - len(bands))
    return {age: _STATED_AGE_IS_TRUE / len(bands) if age in bands else rest for age in AGES}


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
            state.aims = [max(aim, 0.0) for aim in state.aims]  # whoever was talked about is out of view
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

        state.aims = aims_after(state.aims, message.counts)
        _settle_label(state, own)
        for use, _, word in message.addresses:
            if use == "calls" and word not in state.calls:
                state.calls = [*state.calls, word][-_CALLS_KEPT:]

        genders = softmax(list(map(add, state.odds[GENDER], prior[GENDER])))
        ages = softmax(list(map(add, state.odds[AGE], prior[AGE])))
        if message.ages and not (state.ages and set(state.ages) <= set(message.ages)):  # the narrower account stands
            state.ages = message.ages
        age = _as_stated(state.ages) if state.ages else None
        if age is None and AGES[ages.index(max(ages))] in bundle.calibration.guessed_ages:
            age = _if_sure(AGES, ages, _SURE_OF_AGE)
        values = [*state.session.means(), *context, *profile_features(genders, ages, partner_male)]
        return Inference(
            state.probabilities,
            Profile(_if_sure(GENDERS, genders, _SURE_OF_GENDER), age),
            dict(zip(_SESSION_FEATURES, [*values, state.session.messages], strict=True)),
            new_session,
        )
