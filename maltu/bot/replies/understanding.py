"""One frame a message: what it does, whom and what it is about, and in what tone."""

from dataclasses import dataclass

from maltu.bot.messages import Observation
from maltu.bot.replies.cards import Card
from maltu.bot.replies.names import Mention, people_names, topic_names
from maltu.bot.replies.prepared import prepared
from maltu.bot.replies.script import SITUATION_TONES, Script
from maltu.bot.replies.state import TalkState
from maltu.language.analysis import analyse, sentences
from maltu.language.types import Analysis
from maltu.models.frames import Guess, guess

SURE = 0.1  # a card's score, above which the message plainly shows it
THREAD_TURNS = 3  # for which a subject lasts without being touched
OFFER_MOVES = ("another", "had-it", "refine", "accept", "why", "describe", "what-called")

_LEAST = -0.5  # below it, no card is taken
_LEAST_FOR_DETAIL = -0.35  # the same for a card whose lines assume much
_DOUBT_PER_MORPHEME, _MOST_DOUBT = 0.022, 0.55
_DOUBT_OF_CHEER = 0.3
_BY_TONE = 0.35  # added at most, when the message has the card's tone
_PLAIN_TONE = 0.5
_EXPECTED = 0.35  # added to the score of a card that the thread expects
_MOST_SENTENCES = 3  # a long message is answered by its end
_LONGEST_READ = 400
_FAINT_KINDS = frozenset({"people", "idea", "society", "home", "work", "money", "health", "school", "weather"})
_GENERAL = ("tell", "ask")


@dataclass(slots=True)
class Frame:
    text: str  # in lower case, without what the user has taken back ("영화 말고")
    analysis: Analysis  # of the sentence that is answered
    card: Card  # `other` when unsure
    score: float
    scores: dict[str, float]  # of the likeliest cards
    tone: str
    seeks_advice: bool
    topics: list[Mention]  # the most telling first
    who: Card | None  # the person or pet that it names
    aside: Card | None  # a piece of news that came with it
    statements: list[str]  # its sentences that are not questions
    corrects: bool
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
        return self.text.count(" ") < (4 if self.analysis.language == "ko" else 7)

    @property
    def asks(self) -> bool:
        return self.card.kind in ("ask", "self") or "?" in self.analysis.text

    def shows(self, *names: str) -> bool:
        return self.card.name in names

    def may_show(self, name: str) -> bool:
        return self.scores.get(name, -1.0) > _LEAST - _EXPECTED


def is_situation(card: Card | None) -> bool:
    return card is not None and card.kind in SITUATION_TONES and card.group != "general"


def _is_question(analysis: Analysis, script: Script) -> bool | None:
    """None where the wording allows either, as Korean without a question mark often does."""
    if "?" in analysis.text or script.patterns.search("surely asks", analysis.text.lower()):
        return True
    return None if script.patterns.search("may ask", analysis.text.lower()) else False


def _best(guessed: Guess, analysis: Analysis, script: Script, state: TalkState) -> tuple[Card, float]:
    """The card with the best score, once the sentence's form and the thread have had their say."""
    if script.patterns.search("recall", analysis.text.lower()):
        return script.cards["recall"], 1.0
    offer, is_question = state.thread.offer, _is_question(analysis, script)
    on_offer = offer is not None and state.turns - offer.turn <= 2
    wrong_kinds = {True: ("tell",), False: ("ask", "self"), None: ()}[is_question]
    scores = {}
    for name, score in guessed.scores.items():
        card = script.cards[name]
        expected = (on_offer and name in OFFER_MOVES) or name == state.thread.situation
        unexpected = card.kind in wrong_kinds or (not on_offer and name in ("had-it", "refine", "accept"))
        unexpected |= name == "recall" and is_question is False
        scores[card] = score + _EXPECTED * (expected - 2 * unexpected)
        scores[card] += _BY_TONE * min(max(guessed.support.get(card.kind, -1) + 0.5, 0), 1)
    card = max(scores, key=scores.__getitem__)
    # The longer the message, the more else it may be about, and the likelier a chance likeness.
    least = _LEAST_FOR_DETAIL + min(_DOUBT_PER_MORPHEME * len(analysis.forms), _MOST_DOUBT)
    if scores[card] < least + _DOUBT_OF_CHEER * (card.kind == "good"):
        card = max((other for other in scores if other.kind in _GENERAL), key=scores.__getitem__, default=card)
        if card.kind not in _GENERAL or scores[card] < _LEAST:
            return script.cards["ask-opinion" if is_question else "other"], _LEAST
    return card, scores[card]


def _weight(card: Card, score: float, analysis: Analysis) -> float:
    """How much a part of a message calls for an answer."""
    asks = card.kind in ("ask", "self", "skill") or card.name in ("recommend", "advice", "wording", "recall", "and-you")
    if asks and (score > _LEAST or "?" in analysis.text):
        return 4 + min(score, 0.5) / 10
    if card.kind == "close" or is_situation(card):
        return 3 + score
    return {"chat": 1.5, "thread": 1}.get(card.kind, 2) + min(len(analysis.text), 40) / 100


def _confirmed(guessed: Guess, sentiment: float) -> str:
    """A faint tone counts only where the sentiment model, which learned from other text, leans the same way."""
    if guessed.tone == "plain":
        return guessed.tone
    agrees = sentiment > 0.55 if guessed.tone == "good" else sentiment < 0.4
    return guessed.tone if agrees or guessed.support[guessed.tone] > _PLAIN_TONE else "plain"


def _topics(analysis: Analysis, script: Script) -> list[Mention]:
    found = list(topic_names(script.language).find(analysis))
    if not found and script.language == "ko":
        nouns = ((form, start) for form, tag, start, _ in analysis.morphemes if tag in ("NNG", "NNP"))
        kinds = prepared().kinds
        return [Mention(script.kinds[kinds[noun]], noun, start) for noun, start in nouns if kinds.get(noun)][-1:]

    def faintness(mention: Mention) -> tuple[bool, bool, int]:
        return script.kind_of(mention.card).name in _FAINT_KINDS, mention.card.kind == "kind", -mention.start

    return sorted(found, key=faintness)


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
    analysis = observation.analysis
    instead = script.patterns.search("instead", analysis.text[-_LONGEST_READ:])
    if instead or len(analysis.text) > _LONGEST_READ:
        analysis = analyse(instead["rest"] if instead else analysis.text[-_LONGEST_READ:])
    text, who = analysis.text.lower(), _who(analysis, script, state)

    parts = sentences(analysis)[-_MOST_SENTENCES:]
    parts = [analysis, *parts] if len(parts) > 1 else [analysis]
    guesses = [guess(part, script.language) for part in parts]
    readings = [(*_best(guessed, part, script, state), part) for guessed, part in zip(guesses, parts, strict=True)]
    # The whole speaks for a situation, whose signs may be spread over several sentences; otherwise a sentence does.
    first = 0 if len(parts) == 1 or is_situation(readings[0][0]) else 1
    lead = max(range(len(parts) - 1, first - 1, -1), key=lambda number: _weight(*readings[number]))
    (card, score, sentence), guessed = readings[lead], guesses[lead]

    if (card.kind == "tell" or card.kind in SITUATION_TONES) and (
        supplied := _with_subject(analysis, who, script, state)
    ):
        fuller = guess(supplied, script.language)
        other, other_score = _best(fuller, supplied, script, state)
        if other.group in ("pets", "family") and other_score > max(score - _EXPECTED, -SURE):
            card, score, guessed, who = other, other_score, fuller, who or script.people.get(state.thread.who)

    if card.kind != "close" and script.patterns.search("leaving", text):
        card, score = script.cards["bye"], 1.0
    elif script.patterns.search("correct", text) and not instead:
        card, score = script.cards["correct"], 1.0
    elif observation.reading.intent.act == "puzzled" and score < SURE and is_situation(card):
        card = script.cards["puzzled"]
    spoiled = card.kind in ("good", "plain") and script.patterns.search("spoiled", text)
    asides = (other for other, points, _ in readings if other is not card and points > SURE)
    return Frame(
        text,
        sentence,
        card,
        score,
        guessed.scores,
        "bad" if spoiled else _confirmed(guesses[0], observation.reading.sentiment),
        guessed.seeks_advice or bool(script.patterns.search("advice", text)),
        _topics(sentence, script) or (_topics(analysis, script) if sentence is not analysis else []),
        who,
        next((other for other in asides if is_situation(other) and other.kind != "plain"), None),
        [part.text for part in parts[len(parts) > 1 :] if not part.text.endswith("?")],
        corrects=bool(instead),
        is_harmless=not (
            observation.verdict.uneasy or script.patterns.search("unsayable", observation.analysis.text.lower())
        ),
    )
