"""The plugin's side of one user's update: consent, the `/maltu` command and the reading. It sends nothing itself."""

import re
from dataclasses import replace

from maltu.bot.commands import PRIVATE, Commands, parse_command
from maltu.bot.conversation import Conversation
from maltu.bot.messages import Button, Reply
from maltu.bot.pipeline import Pipeline
from maltu.bot.store.records import Key, Store
from maltu.bot.telegram.arrivals import Arrival
from maltu.bot.telegram.notices import notice
from maltu.models.reading import Reading

COMMAND = "maltu"
_LENT = ("why", "register", "relationship", "timezone", "export")  # the bot's own commands, as `/maltu NAME`
_LENT_NAME = re.compile(rf"(?<![\w/])/(?=(?:{'|'.join(_LENT)}|forget)(?![a-z]))")


class Guest:
    """A record without consent is empty, and only says that its user has been asked or has opted out."""

    def __init__(self, pipeline: Pipeline, store: Store, *, ask: bool) -> None:
        self._pipeline, self._store, self._ask = pipeline, store, ask
        self._commands = Commands(pipeline)

    def read(self, key: Key, arrival: Arrival, *, counts: bool) -> tuple[Reading | None, Reply | None]:
        """The reading, or else the question for someone who has not been asked yet."""
        known = self._store.load(key)
        if known is None and self._ask:
            if not arrival.addressed:
                return None, None
            self._store.save(key, Conversation(), is_new=True)
            return None, self._question(arrival)
        conversation = known or Conversation(consented=True)
        reading = self._pipeline.observe(conversation, arrival.incoming).reading if conversation.consented else None
        if counts:
            self._store.save(key, conversation, is_new=known is None)
        return reading, None

    def run(self, key: Key, arrival: Arrival) -> Reply:
        text = parse_command(arrival.text)[1]
        name = parse_command(text)[0]
        if name in ("off", "forget"):
            self._store.erase(key, everywhere=not arrival.in_group, leaving=Conversation())
            return Reply(notice("plugin.off", arrival))
        known = self._store.load(key)
        conversation = known or Conversation(consented=not self._ask)
        # Typed, "on" only shows the notice: consent is the press of the button under it.
        if name == "on" and arrival.press:
            conversation.consented = True
            reply = Reply(notice("plugin.on", arrival, conversation))
        elif not conversation.consented:
            reply = self._question(arrival)
        elif name not in _LENT:
            reply = Reply(notice("plugin.help", arrival, conversation))
        elif name in PRIVATE and arrival.in_group:
            reply = Reply(notice("plugin.private_only", arrival, conversation))
        else:
            conversation.language = conversation.language or arrival.language
            reply = self._commands.run(conversation, f"/{text}")
            buttons = tuple(Button(button.label, f"/{COMMAND} {button.command[1:]}") for button in reply.buttons)
            reply = replace(reply, text=_LENT_NAME.sub(f"/{COMMAND} ", reply.text), buttons=buttons)
        self._store.save(key, conversation, is_new=known is None)
        return reply

    def _question(self, to: Arrival) -> Reply:
        buttons = Button(notice("plugin.yes", to), f"/{COMMAND} on"), Button(notice("plugin.no", to), f"/{COMMAND} off")
        return Reply(notice("plugin.ask", to).format(days=self._pipeline.settings.retention_days), buttons)
