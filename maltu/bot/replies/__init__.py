"""Built-in replies: written from data files, with no server and no download."""

from maltu.bot.replies.composer import Composer
from maltu.bot.replies.state import Memory, TalkState

__all__ = ["Composer", "Memory", "TalkState"]
