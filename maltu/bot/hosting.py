"""When a host bot's own wording gives way to the user's register."""

from maltu.bot.conversation import Conversation
from maltu.language.analysis import analyse
from maltu.language.speech_level import speech_level
from maltu.language.types import Register


def register_for(conversation: Conversation | None, text: str) -> Register | None:
    """The register to put the host's text in, or None to leave it as it is."""
    if conversation is None or not conversation.consented:
        return None
    state = conversation.register
    if state.wish or state.register != "polite":
        return state.register
    # 해요체 is also where the policy waits for evidence, which is no reason to soften a host's 합쇼체.
    label = conversation.corrected_label or conversation.relationship.label
    if label in (None, "work") or state.formality > 0:
        return "polite" if speech_level(analyse(text)) == "casual" else None
    return "polite"
