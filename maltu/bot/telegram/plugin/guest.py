"""The plugin's side of one user's update: consent, the `/maltu` command and the reading. It sends nothing itself."""

import re
from dataclasses import replace

from maltu.bot.commands import PRIVATE, parse_command
from maltu.bot.conversation import Conversation
from maltu.bot.engine import Engine
from maltu.bot.keeping import Place
from maltu.bot.messages import Button, Reply
from maltu.bot.telegram.arrivals import Arrival
from maltu.bot.telegram.notices import notice
from maltu.models.reading import Reading

COMMAND = "maltu"
_LENT = ("why", "register", "relationship", "timezone", "export")  # the bot's own commands, as `/maltu NAME`
_LENT_NAME = re.compile(rf"(?<![\w/])/(?=(?:{'|'.join(_LENT)}|forget)(?![a-z]))")


class Guest:
    """A record without consent is empty, and only says that its user has been asked or has opted out."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def read(self, place: Place, arrival: Arrival, *, counts: bool) -> tuple[Reading | None, Reply | None]:
        """The reading, or else the question for someone who has not been asked yet."""
        reading = self._engine.observe(place, arrival.incoming, counts=counts)
        if reading or not arrival.addressed or self._engine.find(place):
            return reading, None
        with self._engine.conversation(place):  # which leaves the empty record
            return None, self._question(arrival)

    def run(self, place: Place, arrival: Arrival) -> Reply:
        text = parse_command(arrival.text)[1]
        name, command = parse_command(text)[0], replace(arrival.incoming, text=f"/{text}")
        if name in ("off", "forget"):
            self._engine.forget(place, leaving=Conversation())
            return Reply(notice("plugin.off", arrival))
        if not self._engine.alarm_in([command]) and (own := self._own_reply(place, name, arrival)):
            return own
        reply, _ = self._engine.turn(place, command)
        buttons = tuple(Button(button.label, f"/{COMMAND} {button.command[1:]}") for button in reply.buttons)
        return replace(reply, text=_LENT_NAME.sub(f"/{COMMAND} ", reply.text), buttons=buttons)

    def _own_reply(self, place: Place, name: str, arrival: Arrival) -> Reply | None:
        """None for a command that is the engine's to run."""
        with self._engine.conversation(place) as conversation:
            # Typed, "on" only shows the notice: consent is the press of the button under it.
            if name == "on" and arrival.press:
                conversation.consented = True
                return Reply(notice("plugin.on", arrival, conversation))
            if not conversation.consented:
                return self._question(arrival)
            if name not in _LENT:
                return Reply(notice("plugin.help", arrival, conversation))
            if name in PRIVATE and arrival.in_group:
                return Reply(notice("plugin.private_only", arrival, conversation))
            return None

    def _question(self, to: Arrival) -> Reply:
        buttons = Button(notice("plugin.yes", to), f"/{COMMAND} on"), Button(notice("plugin.no", to), f"/{COMMAND} off")
        return Reply(notice("plugin.ask", to).format(days=self._engine.settings.retention_days), buttons)
