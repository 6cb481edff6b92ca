"""The question to someone who may be too young to agree by themselves."""

from maltu.bot.messages import Reply
from maltu.bot.phrasebook import Phrasebook

AGE_OF_OWN_CONSENT = 14
AGE_COMMAND = "age"  # what the buttons under the question type


def age_question(book: Phrasebook, turn: int = 0) -> Reply:
    return Reply(book.say("child.ask", turn), (book.button(AGE_COMMAND, "yes"), book.button(AGE_COMMAND, "no")))
