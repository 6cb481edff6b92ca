"""The models, and reading messages into a conversation with them. It keeps nothing about any user."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from maltu.bot.bursts import merged
from maltu.bot.conversation import Conversation
from maltu.bot.hosting import Policy
from maltu.bot.messages import Incoming, Observation
from maltu.bot.persona import load_persona
from maltu.bot.register import decide_register
from maltu.bot.responders import Responders
from maltu.bot.safety.screening import verdict_on
from maltu.features.context import context_features
from maltu.features.message import message_features
from maltu.language.analysis import analyse
from maltu.language.boundaries import message_signs
from maltu.language.types import REGISTERS, Analysis, Language, Register
from maltu.models.affect import AffectReader
from maltu.models.intent.reader import IntentReader
from maltu.models.reading import Concern, Emotions, Intent, Profile, Reading
from maltu.models.relationship import RelationshipReader
from maltu.models.relationship.bundle import Bundle
from maltu.models.relationship.evidence import maleness
from maltu.models.relationship.unprofiled import without_profile
from maltu.people import RELATIONSHIPS
from maltu.settings import Settings

_LOANED_WORDS = 2  # "ok" or "BTS" does not turn a Korean chat English


def _reply_language(analysis: Analysis, previous: Language | None) -> Language:
    if analysis.language == "en" and previous == "ko" and len(analysis.text.split()) <= _LOANED_WORDS:
        return "ko"
    return analysis.language or previous or "ko"


def _neutral_reading(register: Register, concern: Concern | None) -> Reading:
    return Reading(
        relationship=dict.fromkeys(RELATIONSHIPS, 1 / len(RELATIONSHIPS)),
        label="acquaintance",
        speech_level="none",
        register=register,
        profile=Profile(None, None),
        mood="neutral",
        emotions=Emotions(None, None),
        sentiment=0.5,
        intent=Intent("statement", "statement"),
        concern=concern,
        features={},
    )


class Pipeline:
    def __init__(self, settings: Settings, policy: Policy | None = None) -> None:
        self.settings, self._policy = settings, policy or Policy()
        self.persona = load_persona(settings.persona)
        if self._policy.registers != REGISTERS:
            self.persona = replace(self.persona, registers=self._policy.registers)
        self.relationship = RelationshipReader(Bundle.load(settings.model), settings.session_minutes)
        self.affect = AffectReader(settings.mood_method)
        self.intent = IntentReader(settings.intent_limits)
        self.responders = Responders(settings, self.persona)

    def local_time(self, conversation: Conversation, time: datetime | None = None) -> datetime:
        zone = ZoneInfo(conversation.timezone) if conversation.timezone else self.settings.timezone
        if time is None:
            return datetime.now(zone)
        return time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)

    def observe(self, conversation: Conversation, *messages: Incoming) -> Observation:
        """Each message of a burst is evidence by itself, and they are answered as one."""
        return merged([self._observe(conversation, incoming) for incoming in messages])

    def screen(self, conversation: Conversation, *messages: Incoming) -> Observation:
        """Only what the safety rules need. Nothing is inferred, so all but the concern in the reading is neutral."""
        return merged([self._screen(conversation, incoming) for incoming in messages])

    def _screen(self, conversation: Conversation, incoming: Incoming) -> Observation:
        time = self.local_time(conversation, incoming.time)
        analysis = analyse(incoming.text)
        conversation.language = _reply_language(analysis, conversation.language or incoming.language)
        verdict = verdict_on(conversation.concern, incoming.text, analysis, time.timestamp())
        reading = _neutral_reading(self.persona.nearest_register("polite"), verdict.concern)
        observation = Observation(
            analysis,
            reading,
            time,
            conversation.language,
            incoming.medium,
            new_session=False,
            wish=None,
            offer_casual=False,
            signs=message_signs(analysis),
            verdict=verdict,
            in_group=incoming.in_group,
        )
        self.responders.note(conversation, observation)
        return observation

    def _observe(self, conversation: Conversation, incoming: Incoming) -> Observation:
        if conversation.safety.child:  # said earlier in this burst
            return self._screen(conversation, incoming)
        time = self.local_time(conversation, incoming.time)
        seconds = time.timestamp()
        analysis = analyse(incoming.text)
        message = message_features(analysis, sticker=incoming.medium == "sticker")
        conversation.language = language = _reply_language(analysis, conversation.language)

        inference = self.relationship.read(
            conversation.relationship, message, seconds, context_features(time), maleness(self.persona.gender)
        )
        if not self._policy.profile:
            inference = without_profile(conversation.relationship, inference)
        label = conversation.label
        belief = inference.probabilities
        if conversation.corrected_label:
            belief = {name: float(name == label) for name in belief}
        decision = decide_register(
            conversation.register, analysis, message.level, label, belief, inference.features, self.persona
        )
        affect = self.affect.read(conversation.affect, analysis, message.grams, seconds)
        verdict = verdict_on(conversation.concern, incoming.text, analysis, seconds)
        reading = Reading(
            relationship=inference.probabilities,
            label=label,
            speech_level=message.level,
            register=decision.register,
            profile=inference.profile,
            mood=affect.mood,
            emotions=affect.emotions,
            sentiment=affect.sentiment,
            intent=self.intent.read(conversation.intent, analysis, message.grams, new_session=inference.new_session),
            concern=verdict.concern,
            features=inference.features,
        )
        observation = Observation(
            analysis,
            reading,
            time,
            language,
            incoming.medium,
            inference.new_session,
            decision.wish,
            decision.offer_casual,
            message_signs(analysis),
            verdict,
            incoming.in_group,
        )
        self.responders.note(conversation, observation)
        return observation
