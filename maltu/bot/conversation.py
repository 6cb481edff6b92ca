"""Everything kept about one user in one chat."""

from dataclasses import dataclass, field

from maltu.bot.adaptation_state import AdaptationState
from maltu.bot.llm.state import ModelState
from maltu.bot.register import RegisterState
from maltu.bot.replies import TalkState
from maltu.bot.safety import SafetyState
from maltu.language.types import Language
from maltu.models.affect import AffectState
from maltu.models.concern import ConcernState
from maltu.models.intent.reader import IntentState
from maltu.models.relationship import RelationshipState
from maltu.people import Relationship


@dataclass(slots=True)
class Conversation:
    consented: bool = False
    language: Language | None = None
    timezone: str | None = None  # the user's own; the configured one by default
    corrected_label: Relationship | None = None
    relationship: RelationshipState = field(default_factory=RelationshipState)
    register: RegisterState = field(default_factory=RegisterState)
    intent: IntentState = field(default_factory=IntentState)
    affect: AffectState = field(default_factory=AffectState)
    concern: ConcernState = field(default_factory=ConcernState)
    talk: TalkState = field(default_factory=TalkState)
    adaptation: AdaptationState = field(default_factory=AdaptationState)
    safety: SafetyState = field(default_factory=SafetyState)
    model: ModelState = field(default_factory=ModelState)

    @property
    def may_be_read(self) -> bool:
        """Whether anything may be inferred or remembered."""
        return self.consented and not self.safety.child

    @property
    def label(self) -> Relationship:
        """The class that the bot acts on. A stranger is treated as an acquaintance."""
        return self.corrected_label or self.relationship.label or "acquaintance"
