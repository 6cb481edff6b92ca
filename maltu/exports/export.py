"""A chat as read from a file, with what the file says about it."""

from dataclasses import dataclass, field

from maltu.errors import MaltuError
from maltu.exports.chats import Chat


class NotAnExportError(MaltuError):
    """Some other kind of file, as opposed to a damaged export."""


@dataclass(slots=True)
class Export(Chat):
    layout: str = ""
    group: bool = False  # the file itself says that this is not one-to-one
    unread: int = 0  # lines or records that were not understood
    relation: str | None = None  # set for a research corpus, which labels itself; empty where it has no such field
    copies: dict[str, dict[str, str]] = field(default_factory=dict)  # exports merged in, and their names for speakers

    @property
    def speakers(self) -> list[str]:
        return list(dict.fromkeys([message.sender for message in self.messages]))
