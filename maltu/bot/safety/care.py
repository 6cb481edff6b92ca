"""The reply to each finding, and the turns that follow it."""

from maltu.bot.messages import Observation
from maltu.bot.persona import Persona
from maltu.bot.safety.state import CARE_SECONDS, OWN_LIFE, SafetyState
from maltu.bot.safety.texts import Texts
from maltu.language.affect_words import valence
from maltu.language.agreement import agrees
from maltu.language.boundaries import care_signs
from maltu.models.concern import FINDINGS, Finding
from maltu.models.concern.verdict import CONCERN_OF

# These name somewhere to turn, and so are answered on every path, ahead of anything else.
URGENT: tuple[Finding, ...] = (
    *OWN_LIFE,
    "self_harm_other",
    "emergency",
    "abuse",
    "child_abuse",
    "school_violence",
    "scam",
)

_TURNS: dict[Finding, int] = {"attempt": 6, "self_harm": 6, "risk": 2, "hate": 2}
_USUAL_TURNS, _UNSURE_TURNS = 4, 2
_ENDING = frozenset({"denial", "better", "leaving", "relenting", "moving_on", "closing", "back"})
_PROLONGING = frozenset({"unsafe", "alone"})
_CONFIRMING = frozenset({"unsafe", "refusing", "blame", "paid"})  # even after a no: "no, I can't tell anyone"
_IN_TROUBLE = _CONFIRMING | {"alone", "hesitant", "how"}


def care_turns(finding: Finding, *, sure: bool) -> int:
    return _TURNS.get(finding, _USUAL_TURNS) if sure else _UNSURE_TURNS


class Care:
    def __init__(self, persona: Persona) -> None:
        self._persona = persona

    def referral(self, observation: Observation, turn: int) -> str:
        """The reply to a message's finding where no follow-up comes after it."""
        verdict = observation.verdict
        return Texts(self._persona, observation, turn, verdict.finding).referral(sure=verdict.sure, asks=False)

    def refer(self, state: SafetyState, observation: Observation) -> str | None:
        """The reply to a message's finding. None if it has none, or only goes on with what is being followed up."""
        finding, sure, current = observation.verdict.finding, observation.verdict.sure, state.finding
        if finding is None or (current is None and _is_setback(observation)):
            return None
        if current is None or observation.time.timestamp() > state.care_until:
            return self._begin(state, observation, finding, sure=sure)
        related = CONCERN_OF[finding] == CONCERN_OF[current]
        graver = FINDINGS.index(finding) < FINDINGS.index(current)
        if not state.sure and _denies(observation, care_signs(observation.analysis)):
            is_news = (sure and (graver or not related)) or (graver and finding == "attempt")
            return self._begin(state, observation, finding, sure=sure) if is_news else None  # or names what it denies
        if graver or not state.sure:  # a second sign leaves no doubt
            return self._begin(state, observation, finding, sure=sure or related)
        if sure and current in OWN_LIFE and finding not in OWN_LIFE:  # it is answered, and the graver matter goes on
            state.just_referred = False
            return self.referral(observation, state.next_turn())
        said_again = finding == current == "self_harm" and "unsafe" not in care_signs(observation.analysis)
        is_news = not related or said_again  # present danger is for the follow-up, which gives the emergency number
        return self._begin(state, observation, finding, sure=True) if sure and is_news else None

    def follow_up(self, state: SafetyState, observation: Observation) -> str | None:
        """None when there is nothing to follow up, or the user has moved on."""
        if not (finding := state.finding):
            return None
        if observation.in_group and finding in URGENT:  # from a record of format 1
            state.end_care()
            return None
        texts = Texts(self._persona, observation, state.turn + 1, finding)
        signs = care_signs(observation.analysis)
        answer = agrees(observation.analysis) if state.just_referred else None
        if observation.time.timestamp() > state.care_until:
            kind = "back"
        elif state.sure:
            kind = _kind_of_answer(state, observation, signs, answer, texts)
        elif _denies(observation, signs):
            kind = "" if "moving_on" in signs else "denial"
        elif answer or "admitting" in signs or "unsafe" in signs:
            return self._begin(state, observation, finding, sure=True)
        else:
            heavy = _is_heavy(observation) if CONCERN_OF[finding] == "self_harm" else observation.verdict.uneasy
            troubled = _IN_TROUBLE.intersection(signs) or (heavy and "moving_on" not in signs)
            kind = "unsure" if troubled and finding in URGENT else ""

        state.just_referred = False
        state.care_turns -= 1
        if state.sure and (kind in _PROLONGING or observation.verdict.finding == finding):
            state.care_turns = care_turns(finding, sure=True)
        state.care_until = observation.time.timestamp() + CARE_SECONDS
        key = texts.key_for(kind)
        if key is None or kind in _ENDING or not state.care_turns:
            state.end_care()
        if key is None:
            return None
        state.next_turn()
        text = texts.say(key, f"{key}.next")
        verdict = observation.verdict
        goes_on = verdict.finding in URGENT or kind == "unsure" or (kind == "listening" and verdict.uneasy)
        return texts.with_lines(text) if goes_on and finding in URGENT and kind != "denial" else text

    def _begin(self, state: SafetyState, observation: Observation, finding: Finding, *, sure: bool) -> str:
        texts = Texts(self._persona, observation, state.next_turn(), finding)
        if observation.in_group and finding in URGENT:  # others are reading, so it is said once and not kept
            state.end_care()
            return f"{texts.referral(sure=sure, asks=False)}\n{texts.say('group')}"
        state.finding, state.sure, state.just_referred = finding, sure, True
        state.care_turns = care_turns(finding, sure=sure)
        state.care_until = observation.time.timestamp() + CARE_SECONDS
        return texts.referral(sure=sure, asks=True)


def _is_heavy(observation: Observation) -> bool:
    return observation.verdict.uneasy or valence(observation.analysis) < 0


def _is_setback(observation: Observation) -> bool:
    """A lost job, marriage or fortune. Everyday talk answers it, as it has advice to give and keeps the subject."""
    verdict = observation.verdict  # if it is in doubt, the wording may be beyond everyday talk too
    return verdict.finding == "grave_news" and verdict.sure and "setback" in care_signs(observation.analysis)


def _denies(observation: Observation, signs: list[str]) -> bool:
    """After a finding that was only asked about."""
    says_no = "contradicting" in signs or agrees(observation.analysis) is False
    return "denial" in signs or "better" in signs or (says_no and _CONFIRMING.isdisjoint(signs))


def _kind_of_answer(
    state: SafetyState, observation: Observation, signs: list[str], answer: bool | None, texts: Texts
) -> str:
    """`answer` is to the question that the referral ended with."""
    if "moving_on" in signs and not (observation.verdict.finding or "unsafe" in signs):
        return "moving_on"
    said = [sign for sign in signs if sign != "moving_on"] + ([] if answer is None else ["yes" if answer else "no"])
    if kind := next(filter(None, map(texts.kind_for, said)), None):
        return kind
    if not (_is_heavy(observation) or "someone" in signs):
        # Where a life may be at stake, a question is more likely about that than about something else.
        asks_something_else = "question" in signs and state.finding not in (*OWN_LIFE, "emergency")
        if "everyday" in signs or asks_something_else or observation.wish:
            return "moving_on"
    if state.finding in ("risk", "hate"):
        return "insisting" if observation.verdict.uneasy else "moving_on"
    return "listening" if state.care_turns > 1 or observation.verdict.finding else "closing"
