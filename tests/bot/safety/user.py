from datetime import datetime, timedelta

from maltu.bot.commands import Commands
from maltu.bot.conversation import Conversation
from maltu.bot.messages import Incoming
from maltu.bot.pipeline import Pipeline
from maltu.settings import Settings


class User:
    """Someone in a chat with a real pipeline, with a clock of their own."""

    def __init__(self, conversation=None, **settings):
        self.pipeline = Pipeline(Settings(**settings))
        self.conversation = conversation or Conversation(consented=True)
        self.time = datetime(2026, 3, 4, 19)

    def observe(self, text, minutes=1):
        self.time += timedelta(minutes=minutes)
        return self.pipeline.observe(self.conversation, Incoming(text, self.time))

    def say(self, text, minutes=1):
        return self.pipeline.responders.answer(self.conversation, self.observe(text, minutes)).text

    def command(self, text):
        return Commands(self.pipeline).run(self.conversation, text)
