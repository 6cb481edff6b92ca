"""One frame a message: what it does, whom and what it is about, and in what tone."""

from dataclasses import dataclass

from maltu.bot.messages import Observation
from maltu.bot.replies.cards import Card, mentioned
from maltu.bot.replies.names import Mention, people_names, topic_names
from maltu.bot.replies.prepared import prepared
from maltu.bot.replies.script import Script
from maltu.bot.replies.state import TalkState
from maltu.language.analysis import analyse, sentences
from maltu.language.types import Analysis
from maltu.models.frames import NO_SUBJECT, OPENING, TONES, Guess, guess, inputs_of, takes_back

THREAD_TURNS = 3  # for which a subject lasts without being touched
OFFER_MOVES = ("another", "had-it", "refine", "accept", "why", "describe", "what-called", "ask-suitable")
ADVICE_MOVES = ("advice", "more-advice", "wording")
UNSPECIFIC = ("news", "story", "detail", "answer", "other")
NEWS = {"good": "good-news", "bad": "bad-news", "worry": "worrying-news"}  # for a story that no situation fits

# All of these are probabilities.
_SURE, _RELATED, _POSSIBLE = 0.55, 0.12, 0.03
_LEAST = {"self": 0.3, "chat": 0.42, "skill": 0.4, "close": 0.42}  # their lines assume the most
_LEAST_OF_OTHERS = 0.3
_LEAST_FOR_SITUATION, _MORE_WHEN_GOING_ON, _LEAST_TO_STAY = 0.38, 0.35, 0.75
_LEAST_FOR_TONE = {"good": 0.6, "bad": 0.5}  # cheering bad news is the worse mistake
_LEANING = 0.03
_CORRECTING, _CORRECTING_WHEN_TAKEN_BACK = 0.6, 0.2
# Factors on them.
_EXPECTED, _UNEXPECTED, _AMONG_ALIKE = 3.0, 0.1, 0.7
_AT_HAND, _NO_NEWS, _NEWS_LEAVES = 8.0, 0.25, 0.2

_STORY_WORDS = 9
_NEEDING_AN_OFFER = ("had-it", "refine", "accept", "ask-suitable")
_ASKING_KINDS = ("ask", "self", "query")
_ASKING_MOVES = (*ADVICE_MOVES, "recommend", "why", "describe", "what-called", "and-you", "recall", "what-are-we")
_FAINT_KINDS = frozenset({"people", "idea", "society", "home", "work", "money", "health", "school", "weather"})


@dataclass(slots=True)
class Frame:
    text: str  # in lower case, without what the user has taken back ("영화 말고")
    point: Analysis  # the part that is answered
    card: Card  # of what it does; a general one when unsure
    beliefs: dict[str, float]  # in the likeliest cards
    asks: bool
    situation: Card | None  # that it is about: a new one, or the one at hand
    related: list[Card]  # all that it may be about, the likeliest first
    goes_on: bool  # with the subject of the turn before
    corrects: bool
    tone: str
    is_story: bool  # several statements, of some length, that open a subject
    topics: list[Mention]  # the most telling first
    who: Card | None  # the person or pet that it names
    statements: list[str]  # its sentences that are not questions
    is_harmless: bool  # only then is anything remembered, named or met gladly

    @property
    def topic(self) -> Mention | None:
        return self.topics[0] if self.topics else None

    @property
    def whose(self) -> str:
        """The name of `who`; empty for the user's own, as in the memory."""
        return self.who.name if self.who else ""

    @property
    def is_short(self) -> bool:
        return self.text.count(" ") < (4 if self.point.language == "ko" else 7)

    @property
    def is_sure(self) -> bool:
        return self.beliefs.get(self.card.name, 0) > _SURE

    def shows(self, *names: str) -> bool:
        return self.card.name in names

    def may_show(self, *names: str) -> bool:
        return any(self.beliefs.get(name, 0) > _POSSIBLE for name in names)


def is_faint(topic: Card, script: Script) -> bool:
    """Such a noun is mostly named in passing, and a remark on it would miss the point."""
    return script.kind_of(topic).name in _FAINT_KINDS


def _is_asking(card: Card) -> bool:
    return card.kind in _ASKING_KINDS or card.name in _ASKING_MOVES


def _beliefs(guessed: Guess, state: TalkState, *, is_news: bool) -> dict[str, float]:
    """Some acts need an open offer, and news needs a situation that is new."""
    offer = state.thread.offer
    on_offer = offer is not None and state.turns - offer.turn <= 2
    names, factor = (OFFER_MOVES, _EXPECTED) if on_offer else (_NEEDING_AN_OFFER, _UNEXPECTED)
    factors = dict.fromkeys(names, factor) | {"news": 1 if is_news else _NO_NEWS}
    weighed = {name: share * factors.get(name, 1) for name, share in guessed.acts.items()}
    total = sum(weighed.values()) + 1 - sum(guessed.acts.values())
    return {name: share / total for name, share in weighed.items()}


def _act(beliefs: dict[str, float], script: Script, *, asks: bool, goes_on: bool) -> Card:
    card = script.cards[max(beliefs, key=beliefs.__getitem__, default="other")]
    # Belief is often split among cards that would all do, such as a complaint and an insult.
    alike = sum(share for name, share in beliefs.items() if script.cards[name].kind == card.kind)
    if beliefs.get(card.name, 0) > _LEAST.get(card.kind, _LEAST_OF_OTHERS) * (_AMONG_ALIKE if alike > _SURE else 1):
        return card
    return script.cards["ask-other" if asks else "detail" if goes_on else "other"]


def _going_on(guessed: Guess) -> float:
    """A detail or an answer is always one of something."""
    adding = guessed.acts.get("detail", 0) + guessed.acts.get("answer", 0)
    return min(guessed.links.get("on", 0) + adding, 1)


def _situation(guessed: Guess, current: str) -> str:
    """The one that the message is about. It takes more to leave a situation than to enter one."""
    at_hand, going_on = guessed.subjects.get(current, 0) * _AT_HAND, _going_on(guessed) if current else 0
    best, share = next((each for each in guessed.subjects.items() if each[0] != NO_SUBJECT), ("", 0.0))
    # News, or a request for advice, is seldom about nothing.
    raising = sum(guessed.acts.get(name, 0) for name in ("news", *ADVICE_MOVES))
    share /= 1 - 0.9 * raising * guessed.subjects.get(NO_SUBJECT, 0)
    if share > max(_LEAST_FOR_SITUATION + _MORE_WHEN_GOING_ON * going_on * (current not in NEWS.values()), at_hand):
        return best
    return current if going_on * (1 - _NEWS_LEAVES * guessed.acts.get("news", 0)) + at_hand > _LEAST_TO_STAY else ""


def _is_foreseen(text: str, situation: Card, script: Script, state: TalkState) -> bool:
    """A usual detail of the situation, or the answer to its question, stays with it whatever else it resembles."""
    asked = state.thread.asker == situation.name and situation.group != "general"
    answers = asked and any(script.patterns.search(f"opens with {word}", text) for word in ("yes", "no"))
    return (answers and text.count(" ") < _STORY_WORDS) or bool(mentioned(situation.lines("told"), text))


def _tone(guessed: Guess, sentiment: float, *, is_story: bool) -> str:
    """Few tell a story about nothing, so there a leaning counts, if the sentiment model leans the same way."""
    good, bad, worry, _ = (guessed.tones.get(tone, 0) for tone in TONES)
    trouble = "bad" if bad > worry else "worry"
    if good > _LEAST_FOR_TONE["good"]:
        return "good"
    if bad + worry > _LEAST_FOR_TONE["bad"]:
        return trouble
    if is_story and good > max(_LEANING, bad + worry) and sentiment > 0.5:
        return "good"
    return trouble if is_story and bad + worry > max(_LEANING, good) and sentiment < 0.5 else "plain"


def _topics(analysis: Analysis, script: Script) -> list[Mention]:
    found = list(topic_names(script.language).find(analysis))
    if not found and script.language == "ko":
        nouns = ((form, start) for form, tag, start, _ in analysis.morphemes if tag in ("NNG", "NNP"))
        kinds = prepared().kinds
        return [Mention(script.kinds[kinds[noun]], noun, start) for noun, start in nouns if kinds.get(noun)][-1:]
    return sorted(found, key=lambda each: (is_faint(each.card, script), each.card.kind == "kind", -each.start))


def _who(analysis: Analysis, script: Script, state: TalkState) -> Card | None:
    if mention := next(people_names(script.language).find(analysis), None):
        return mention.card
    return script.people.get(next((who for who, name in state.memory.names.items() if name in analysis.text), ""))


def _with_subject(analysis: Analysis, who: Card | None, script: Script, state: TalkState) -> Analysis | None:
    """The message with the subject that it leaves out, or hides behind a name or a pronoun."""
    if who:
        name = state.memory.names.get(who.name)
        return analyse(analysis.text.replace(name, who.name)) if name and name in analysis.text else None
    thread = state.thread
    if not thread.who or state.turns - thread.turn > 2:
        return None
    if not (gap := script.patterns.search("omitted subject", analysis.text)):
        return None
    subject = script.words("subject")[0].format(who=thread.who)
    return analyse(f"{analysis.text[: gap.start()]}{subject} {analysis.text[gap.end() :].lstrip()}")


def understand(observation: Observation, script: Script, state: TalkState) -> Frame:
    thread, analysis = state.thread, observation.analysis
    inputs = inputs_of(analysis, thread.act or OPENING, in_situation=bool(thread.situation))
    guessed, text = guess(inputs, script.language), inputs.whole.text.lower()
    who, situation = _who(inputs.whole, script, state), script.cards.get(_situation(guessed, thread.situation))
    current, goes_on = script.cards.get(thread.situation), _going_on(guessed) > 0.5
    if current and goes_on and not takes_back(analysis) and _is_foreseen(text, current, script, state):
        situation = current
    is_news = situation is not None and situation is not current
    fixing = guessed.links.get("fix", 0)
    corrects = fixing > _CORRECTING or (
        takes_back(analysis) and (fixing > _CORRECTING_WHEN_TAKEN_BACK or bool(is_news and current))
    )
    beliefs = _beliefs(guessed, state, is_news=is_news)
    asking = sum(share for name, share in beliefs.items() if _is_asking(script.cards[name]))
    asks = asking > 0.5 or (inputs.point.text.endswith("?") and (asking > _RELATED or text.endswith("?")))
    card = _act(beliefs, script, asks=asks, goes_on=goes_on)
    for name in "recall", "bye":
        if script.patterns.search(name, text) and card.kind != "close":
            card, beliefs = script.cards[name], {name: 1.0}

    tells_news = card.kind in ("tell", "point") and (is_news or not situation)
    if tells_news and (supplied := _with_subject(inputs.whole, who, script, state)):
        fuller = guess(inputs_of(supplied, None, in_situation=False), script.language)
        if (other := script.cards.get(_situation(fuller, ""))) and other.group in ("pets", "family"):
            situation, who = other, who or script.people.get(thread.who)

    topics = _topics(inputs.point, script)
    statements = [part.text for part in sentences(inputs.whole) if not part.text.endswith("?")]
    is_story = len(statements) > 1 and text.count(" ") >= _STORY_WORDS and not (goes_on and thread.situation)
    return Frame(
        text,
        inputs.point,
        card,
        beliefs,
        asks,
        situation,
        [script.cards[name] for name, share in guessed.subjects.items() if share > _RELATED and name != NO_SUBJECT],
        goes_on,
        corrects,
        _tone(guessed, observation.reading.sentiment, is_story=is_story),
        is_story,
        topics or (_topics(inputs.whole, script) if inputs.point is not inputs.whole else []),
        who,
        statements,
        is_harmless=not (observation.verdict.uneasy or script.patterns.search("unsayable", analysis.text.lower())),
    )
