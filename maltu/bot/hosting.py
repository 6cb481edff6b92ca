"""When a host bot's own wording gives way to the user's register."""

import re
from dataclasses import dataclass

from maltu.bot.conversation import Conversation
from maltu.language.analysis import analyse
from maltu.language.speech_level import speech_level
from maltu.language.types import REGISTERS, Register, nearest_register

_CUSTOMER = re.compile("(?:고객|회원) ?님|(?<![가-힣])귀하(?=[가를의께는도만와에]|님|(?![가-힣]))")
_MOST_DOUBT = 0.3  # that someone who writes 반말 is a curt customer


def _is_plainly_friendly(conversation: Conversation) -> bool:
    if conversation.label == "work":
        return False
    return bool(conversation.corrected_label) or conversation.relationship.probabilities["work"] <= _MOST_DOUBT


@dataclass(frozen=True, slots=True)
class Policy:
    registers: tuple[Register, ...] = REGISTERS
    casual_on_request: bool = False
    profile: bool = True  # whether gender and age are guessed

    def register_of(self, conversation: Conversation) -> Register:
        """The register that the host should speak to this user in."""
        state = conversation.register
        withheld = state.register == "casual" and (self.casual_on_request or not _is_plainly_friendly(conversation))
        return nearest_register(state.wish or ("polite" if withheld else state.register), self.registers)

    def register_for(self, conversation: Conversation | None, text: str) -> Register | None:
        """The register to put the host's text in, or None to leave it as it is."""
        if conversation is None or not (conversation.consented or conversation.register.wish):
            return None
        state, register = conversation.register, self.register_of(conversation)
        if state.wish or register == "formal" or "polite" not in self.registers:
            return register
        if register == "casual" and not _CUSTOMER.search(text):
            return register
        # 해요체 is also where the policy waits for evidence, which is no reason to soften a host's 합쇼체.
        label = conversation.corrected_label or conversation.relationship.label
        if label in (None, "work") or state.formality > 0 or register == "casual":
            return "polite" if speech_level(analyse(text)) == "casual" else None
        return "polite"
