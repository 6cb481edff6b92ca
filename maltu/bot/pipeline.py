"""The models, and reading messages into a conversation with them. It keeps nothing about any user."""

from datetime import datetime
from zoneinfo import ZoneInfo

from maltu.bot.bursts import merged
from maltu.bot.conversation import Conversation
from maltu.bot.messages import Incoming, Observation
from maltu.bot.persona import load_persona
from maltu.bot.register import decide_register
from maltu.bot.responders import Responders
from maltu.features.context import context_features
from maltu.features.grams import Grams
from maltu.features.message import message_features
from maltu.language.analysis import analyse
from maltu.language.boundaries import message_signs
from maltu.language.types import Analysis, Language
from maltu.models.affect import AffectReader
from maltu.models.concern.crisis import crisis_of
from maltu.models.intent.reader import IntentReader
from maltu.models.reading import Reading
from maltu.models.relationship import RelationshipReader
from maltu.models.relationship.bundle import Bundle
from maltu.models.relationship.evidence import maleness
from maltu.settings import Settings

_LOANED_WORDS = 2  # "ok" or "BTS" does not turn a Korean chat English


def _reply_language(analysis: Analysis, previous: Language | None) -> Language:
    if analysis.language == "en" and previous == "ko" and len(analysis.text.split()) <= _LOANED_WORDS:
        return "ko"
    return analysis.language or previous or "ko"


class Pipeline:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.persona = load_persona(settings.persona)
        self.relationship = RelationshipReader(Bundle.load(settings.model), settings.session_minutes)
        self.affect = AffectReader(settings.mood_method)
        self.intent = IntentReader(settings.intent_limits)
        self.responders = Responders(settings, self.persona)

    def local_time(self, conversation: Conversation, time: datetime | None = None) -> datetime:
        zone = ZoneInfo(conversation.timezone) if conversation.timezone else self.settings.timezone
        if time is None:
            return datetime.now(zone)
        return time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)

    def alarms(self, analysis: Analysis, grams: Grams | None = None) -> bool:
        """The safety verdict, the same on a message, a burst and the words of a command."""
        return crisis_of(analysis, grams) is not None

    def observe(self, conversation: Conversation, *messages: Incoming) -> Observation:
        """Each message of a burst is evidence by itself, and they are answered as one."""
        observations = [self._observe(conversation, incoming) for incoming in messages]
        return merged(observations, self.alarms) if len(observations) > 1 else observations[0]

    def _observe(self, conversation: Conversation, incoming: Incoming) -> Observation:
        time = self.local_time(conversation, incoming.time)
        seconds = time.timestamp()
        analysis = analyse(incoming.text)
        message = message_features(analysis, sticker=incoming.medium == "sticker")
        conversation.language = language = _reply_language(analysis, conversation.language)

        inference = self.relationship.read(
            conversation.relationship, message, seconds, context_features(time), maleness(self.persona.gender)
        )
        label = conversation.label
        belief = inference.probabilities
        if conversation.corrected_label:
            belief = {name: float(name == label) for name in belief}
        decision = decide_register(
            conversation.register, analysis, message.level, label, belief, inference.features, self.persona
        )
        affect = self.affect.read(conversation.affect, analysis, message.grams, seconds)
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
            crisis=self.alarms(analysis, message.grams),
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
        )
        self.responders.note(conversation, observation)
        return observation
