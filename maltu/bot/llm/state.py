"""What is kept about one conversation for the language model."""

from dataclasses import dataclass, field

MOST_TURNS = 6
LONGEST_TURN = 500  # characters kept of a message or a reply


@dataclass(slots=True)
class ModelState:
    turns: list[tuple[str, str]] = field(default_factory=list)  # this session's latest messages with their replies
    # The server that the accepted notice named, empty if it named none. None where the host asks for consent.
    agreed_server: str | None = None
    announced_server: str = ""

    def covers(self, server: str) -> bool:
        """Whether the user's consent extends to this server."""
        return not server or self.agreed_server in (None, server)

    def add_turn(self, message: str, reply: str) -> None:
        self.turns = [*self.turns, (message[:LONGEST_TURN], reply[:LONGEST_TURN])][-MOST_TURNS:]
