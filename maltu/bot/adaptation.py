"""Answers to the user's mental state: help for the doubtful, an apology for the angry, a topic for the bored."""

from maltu.bot.messages import Button, Reply
from maltu.bot.phrasebook import Phrasebook
from maltu.bot.replies.draft import MOST_QUESTIONS_IN_A_ROW, Draft
from maltu.bot.replies.moves.leading import favourite_topic, lead
from maltu.bot.replies.understanding import UNSPECIFIC
from maltu.bot.replies.wording import in_register
from maltu.models.intent.acts import GOAL_ACTS
from maltu.models.intent.limits import Limits
from maltu.models.intent.reader import IntentState

_LEADING_ACTS = ("question", "request", "farewell")
_LOW_MOODS = ("stress", "depression")
_MENU = ("help", "register", "relationship")
_ERRATIC = 2  # doubts and errors
# The state is read from how the dialogue goes. It is acted on only where the message is about nothing else.
_SHOWN_BY = {
    "doubtful": ("puzzled", "bot-abilities", "ask-meaning", "ask-other", "ask-how", "advice"),
    "angry": ("complaint", "insult", "correct", "repeated", "puzzled"),
    "bored": ("lead", "complaint", "ack", "unsure", "yes", "no", "sigh"),
}


def _show_example(draft: Draft, act: str) -> None:
    """Something of this act for the user to type. Nobody types to a bot in 합쇼체."""
    if example := draft.choose(draft.script.cards["adapting"].lines("example"), act):
        register = "casual" if draft.register == "casual" else "polite"
        draft.say("adapting", "show", x=in_register(example.text, register, draft.script.language))


def _with_menu(draft: Draft) -> Reply:
    book = Phrasebook(draft.script.language)
    return Reply(draft.text, tuple(Button(book.term(f"menu:{name}"), f"/{name}") for name in _MENU))


def _help(draft: Draft, state: IntentState, _: Limits) -> Reply | None:
    intent, course = draft.observation.reading.intent, state.course
    if not (intent.act == "help" or course.doubts + course.errors >= _ERRATIC or state.register.skill == "low"):
        return None
    about_their_trouble = draft.thread.situation and not draft.frame.shows("puzzled", "bot-abilities")
    if about_their_trouble or not draft.say("adapting", "guide" if intent.act == "help" else "clarify"):
        return None
    _show_example(draft, intent.next if intent.next in GOAL_ACTS else "request")
    return _with_menu(draft)


def _apologise(draft: Draft, state: IntentState, limits: Limits) -> Reply | None:
    many_errors = state.course.errors >= limits.many_errors
    if not ((many_errors and draft.say("adapting", "apologise")) or draft.say("adapting", "soften")):
        return None
    draft.say("adapting", "keypad" if many_errors else "offer")
    return _with_menu(draft) if many_errors else Reply(draft.text)


def _interest(draft: Draft, state: IntentState, _: Limits) -> Reply | None:
    reading, thread = draft.observation.reading, draft.thread
    if reading.intent.act != "bored" and (reading.mood in _LOW_MOODS or thread.situation):
        return None  # someone who is down has few words, and is not asking for a change of subject
    if thread.closed or thread.no_questions:
        return None
    state.course.listless = 0  # the new topic gets its chance before another is tried
    usual = max(GOAL_ACTS, key=lambda act: state.register.habits.get(act, 0.0))
    if reading.intent.next == usual != "statement" and draft.say("adapting", "invite", usual):
        _show_example(draft, usual)
    elif not favourite_topic(draft):
        draft.say("lead")
        lead(draft)
    return Reply(draft.text) if draft.parts else None


def adapt(draft: Draft, state: IntentState, limits: Limits) -> Reply | None:
    """The reply that the user's state calls for, or None to leave the turn to the usual replies."""
    intent, frame = draft.observation.reading.intent, draft.frame
    # A question of the bot's own would get in the user's way, unless they have gone quiet.
    if intent.next in _LEADING_ACTS and not state.course.listless:
        draft.state.questions_in_a_row = MOST_QUESTIONS_IN_A_ROW
    if intent.state == "neutral" or draft.thread.game or (frame.corrects and frame.situation):
        return None
    is_unspecific = frame.shows(*UNSPECIFIC) and not frame.situation and (frame.is_short or not frame.is_sure)
    if not (is_unspecific or frame.shows(*_SHOWN_BY[intent.state])):
        return None
    if draft.thread.spoken == "offering" and not frame.shows("insult"):
        return None
    return {"doubtful": _help, "angry": _apologise, "bored": _interest}[intent.state](draft, state, limits)
