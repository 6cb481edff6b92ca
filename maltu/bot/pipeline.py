"""One turn: read a message into a conversation, and answer it. All per-user state is in the conversation."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from maltu.bot.conversation import Conversation
from maltu.bot.messages import Incoming, Observation, Reply
from maltu.bot.persona import load_persona
from maltu.bot.register import decide_register
from maltu.bot.responders import Responders
from maltu.features.context import context_features
from maltu.features.message import MessageFeatures, message_features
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

Prepared = tuple[Analysis, MessageFeatures]

_LOANED_WORDS = 2  # "ok" or "BTS" does not turn a Korean chat English


def _reply_language(analysis: Analysis, previous: Language | None) -> Language:
    if analysis.language == "en" and previous == "ko" and len(analysis.text.split()) <= _LOANED_WORDS:
        return "ko"
    return analysis.language or previous or "ko"


def prepare(batch: Sequence[Incoming]) -> list[Prepared]:
    """The part of reading that needs no conversation.

    Kiwi's model pushes everything else out of the processor's cache, so a batch is faster done one stage at a time.
    """
    analyses = [analyse(incoming.text) for incoming in batch]
    return [
        (analysis, message_features(analysis, sticker=incoming.medium == "sticker"))
        for analysis, incoming in zip(analyses, batch, strict=True)
    ]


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

    def observe(self, conversation: Conversation, incoming: Incoming, prepared: Prepared | None = None) -> Observation:
        time = self.local_time(conversation, incoming.time)
        seconds = time.timestamp()
        analysis, message = prepared or prepare([incoming])[0]
        conversation.language = language = _reply_language(analysis, conversation.language)

        inference = self.relationship.read(
            conversation.relationship, message, seconds, context_features(time), maleness(self.persona.gender)
        )
        label = conversation.label
        belief = inference.probabilities
        if conversation.corrected_label:
            belief = {name: float(name == label) for name in belief}
        decision = decide_register(conversation.register, analysis, message.level, label, belief, self.persona)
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
            crisis=crisis_of(analysis, message.grams) is not None,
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

    def answer(self, conversation: Conversation, observation: Observation) -> Reply:
        """With a language model configured, this blocks until it answers or its deadline passes."""
        return self.responders.answer(conversation, observation)

    async def answer_async(self, conversation: Conversation, observation: Observation) -> Reply:
        return await self.responders.answer_async(conversation, observation)

    def answer_stranger(self, incoming: Incoming, language: Language) -> Reply:
        """For someone who has not agreed: nothing is inferred or kept. `language` is used if the text shows none."""
        return self.responders.answer_stranger(incoming, language)
