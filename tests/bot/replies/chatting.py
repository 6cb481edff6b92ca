from datetime import datetime

from maltu.bot.messages import Observation
from maltu.bot.persona import load_persona
from maltu.bot.replies import Composer, TalkState
from maltu.language.analysis import analyse
from maltu.models.reading import Emotions, Intent, Profile, Reading

WEDNESDAY_EVENING = datetime(2026, 3, 4, 19)


def observed(
    text,
    *,
    register="polite",
    label="acquaintance",
    time=WEDNESDAY_EVENING,
    language=None,
    medium="text",
    wish=None,
    offer_casual=False,
    mood="neutral",
    sentiment=0.5,
):
    analysis = analyse(text)
    emotions, intent = Emotions(None, None), Intent("statement", "statement")
    reading = Reading({}, label, "none", register, Profile(None, None), mood, emotions, sentiment, intent, None, {})
    return Observation(
        analysis, reading, time, language or analysis.language or "ko", medium, False, wish, offer_casual
    )


class Chat:
    """A conversation with the composer, under a reading that the test sets."""

    def __init__(self, *, persona=None, answers=None, romantic=False, **reading):
        self.composer = Composer(load_persona(persona), answers)
        self.state, self.romantic, self.reading = TalkState(), romantic, reading

    def say(self, text, **reading):
        observation = observed(text, **self.reading | reading)
        return self.composer.compose(self.state, observation, romantic=self.romantic).text


def situation_of(text, **reading):
    chat = Chat(**reading)
    chat.say(text)
    return chat.state.situation
