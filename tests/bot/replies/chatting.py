from datetime import datetime
from functools import cache
from itertools import count

from maltu import Engine, Settings

WEDNESDAY_EVENING = datetime(2026, 3, 4, 19)

_shared_engine, _numbers = cache(Engine), count()


class Chat:
    """A conversation through the engine, with the register and perhaps the relationship fixed."""

    def __init__(self, register="polite", label=None, **settings):
        self.engine = Engine(Settings(**settings)) if settings else _shared_engine()
        self.name = next(_numbers)
        self.engine.command(self.name, f"/register {register}")
        if label:
            self.engine.command(self.name, f"/relationship {label}")

    def say(self, text, time=WEDNESDAY_EVENING):
        return self.engine.respond(self.name, text, time).reply.text

    def play(self, script):
        """The replies to messages joined by " / "."""
        return [self.say(text) for text in script.split(" / ")]

    @property
    def state(self):
        with self.engine.conversation(self.name) as conversation:
            return conversation.talk


def last_reply(script, **options):
    return Chat(**options).play(script)[-1]
