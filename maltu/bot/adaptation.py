"""Answers to the user's mental state: help for the doubtful, an apology for the angry, a topic for the bored."""

from functools import cache

from maltu.bot.adaptation_state import AdaptationState
from maltu.bot.conversation import Conversation
from maltu.bot.messages import Button, Observation, Reply
from maltu.bot.phrasebook import Phrasebook
from maltu.bot.replies import Composer
from maltu.bot.replies.finishing import MOST_QUESTIONS_IN_A_ROW
from maltu.bot.replies.script import checksum, load_script
from maltu.bot.replies.understanding import matches, read_sentences
from maltu.bot.replies.wording import fill, in_register
from maltu.files import data_file, read_table
from maltu.language.types import Language
from maltu.models.intent.acts import GOAL_ACTS
from maltu.models.intent.limits import Limits

REMEMBERED_DAYS = 30
REMEMBERED_LINES = 200

_LEADING_ACTS = ("question", "request", "farewell")
_LOW_MOODS = ("stress", "depression")
_MENU = ("help", "register", "relationship")
_TOPIC_TRIES = 6
_ERRATIC = 2  # doubts and errors


@cache
def _lines(language: Language) -> dict[str, list[str]]:
    return {key: texts for key, *texts in read_table(data_file(__file__, f"adaptation_{language}.tsv"))}


class _Speaker:
    """Words the policy's lines for one reply, and passes over any that this chat has heard."""

    def __init__(self, state: AdaptationState, observation: Observation) -> None:
        self._language, self._register = observation.language, observation.reading.register
        self._today = observation.time.toordinal()
        recent = [(line, day) for line, day in state.said.items() if self._today - day < REMEMBERED_DAYS]
        self._said = state.said = dict(recent[-REMEMBERED_LINES:])

    def claim(self, *lines: str) -> bool:
        """Whether all the lines are new. If so, they now count as said."""
        codes = [checksum(line) for line in lines]
        is_new = self._said.keys().isdisjoint(codes)
        if is_new:
            self._said.update(dict.fromkeys(codes, self._today))
        return is_new

    def say(self, key: str) -> str:
        line = next((line for line in _lines(self._language)[key] if self.claim(line)), "")
        return line and " ".join(in_register(line, self._register, self._language))

    def example(self, act: str) -> str:
        """Something of this act for the user to type. Nobody types to a bot in 합쇼체."""
        lines = _lines(self._language)
        for frame, example in zip(lines["example"], lines[f"example:{act}"], strict=True):
            if self.claim(example):
                words = in_register(example, "casual" if self._register == "casual" else "polite", self._language)
                sentence = " ".join(in_register(frame, self._register, self._language))
                return fill(sentence, {"example": " ".join(words)}.get)
        return ""

    def menu(self) -> tuple[Button, ...]:
        return tuple(Button(Phrasebook(self._language).term(f"menu:{name}"), f"/{name}") for name in _MENU)


def _is_serious(observation: Observation) -> bool:
    """An emergency can read like a call for help with the bot, and abuse like a complaint."""
    script = load_script(observation.language)
    situation = next(matches(observation.analysis, read_sentences(observation.analysis, script), script)).situation
    return situation.tone == "serious" and situation.name != "swearing-at-bot"


class Adapter:
    def __init__(self, composer: Composer, limits: Limits) -> None:
        self._composer = composer
        self._limits = limits

    def reply(self, conversation: Conversation, observation: Observation) -> Reply | None:
        """The reply that the user's state calls for, or None to leave the turn to the usual replies."""
        intent = observation.reading.intent
        # A question of the bot's own would get in the user's way, unless they have gone quiet.
        if intent.next in _LEADING_ACTS and not conversation.intent.course.listless:
            conversation.talk.questions_in_a_row = MOST_QUESTIONS_IN_A_ROW
        if intent.state == "neutral" or self._must_yield(conversation, observation):
            return None
        respond = {"doubtful": self._help, "angry": self._apologise, "bored": self._interest}[intent.state]
        talk = conversation.talk
        reply = respond(conversation, observation, _Speaker(conversation.adaptation, observation))
        if reply:
            question = talk.question if reply.text.endswith("?") else 0
            self._composer.remember(talk, observation)
            talk.question, talk.questions_in_a_row = question, int(bool(question))
        return reply

    def _must_yield(self, conversation: Conversation, observation: Observation) -> bool:
        answers = self._composer.answers
        return bool(
            observation.reading.crisis
            or conversation.safety.care_turns
            or observation.signs
            or observation.wish
            or observation.medium not in ("text", "sticker")
            or (answers and answers.find(observation.analysis, asking=observation.reading.intent.state == "doubtful"))
            or _is_serious(observation)
        )

    def _help(self, conversation: Conversation, observation: Observation, speaker: _Speaker) -> Reply | None:
        intent, course = observation.reading.intent, conversation.intent.course
        erratic = course.doubts + course.errors >= _ERRATIC
        if not (intent.act == "help" or erratic or conversation.intent.register.skill == "low"):
            return None
        opening = speaker.say("guide" if intent.act == "help" else "clarify")
        if not opening:
            return None
        example = speaker.example(intent.next if intent.next in GOAL_ACTS else "request")
        return Reply(f"{opening} {example}".strip(), speaker.menu())

    def _apologise(self, conversation: Conversation, observation: Observation, speaker: _Speaker) -> Reply | None:
        many_errors = conversation.intent.course.errors >= self._limits.many_errors
        apology = (speaker.say("apologise") if many_errors else "") or speaker.say("soften")
        if not apology:
            return None
        if many_errors:
            return Reply(f"{apology} {speaker.say('keypad')}".strip(), speaker.menu())
        return Reply(f"{apology} {speaker.say('offer')}".strip())

    def _interest(self, conversation: Conversation, observation: Observation, speaker: _Speaker) -> Reply | None:
        intent, talk = conversation.intent, conversation.talk
        if observation.reading.intent.act != "bored" and observation.reading.mood in _LOW_MOODS:
            return None  # someone who is down has few words, and is not asking for a change of subject
        intent.course.listless = 0  # the new topic gets its chance before another is tried
        expected = observation.reading.intent.next
        usual = max(GOAL_ACTS, key=lambda act: intent.register.habits.get(act, 0.0))
        if expected == usual != "statement" and (invitation := speaker.say(f"invite.{usual}")):
            return Reply(f"{invitation} {speaker.example(usual)}".strip())
        asked = talk.situation, talk.question
        for attempt in range(_TOPIC_TRIES):
            text = self._composer.bring_up(talk, observation, favourite=attempt < _TOPIC_TRIES // 2)
            if text and speaker.claim(*in_register(text, "polite", observation.language)):
                return Reply(text)
        talk.situation, talk.question = asked
        return None
