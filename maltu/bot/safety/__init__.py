"""The rules that hold whoever writes the reply."""

from maltu.bot.safety.care import URGENT
from maltu.bot.safety.guard import Guard
from maltu.bot.safety.state import SafetyState

__all__ = ["URGENT", "Guard", "SafetyState"]
