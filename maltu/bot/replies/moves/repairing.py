"""Messages about the chat itself: no words, a misunderstanding, a wish for fewer questions, a goodbye."""

from maltu.bot.replies.cards import mentioned
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.moves.leading import lead
from maltu.bot.replies.moves.situations import at_hand, stay
from maltu.bot.replies.state import Thread

_TROUBLE = ("correct", "puzzled", "repeated")
_FILLERS = ("yes", "ack", "agree", "laugh", "sigh", "thanks", "accept", "amazed", "take-care", "unsure", "no")


def meet_wordless(draft: Draft) -> bool:
    observation, thread = draft.observation, draft.thread
    text, medium = observation.analysis.text, observation.medium
    if medium == "forward" or (observation.analysis.language is None and medium in ("photo", "voice", "file")):
        return draft.say("wordless", medium, again=True)
    if observation.analysis.language or (any(map(str.isdigit, text)) and (thread.question or len(text) > 2)):
        return False
    if thread.closed:
        return draft.say("quiet", again=True)
    emoji = mentioned(draft.script.cards["emoji"].lines("if"), text)
    plain = "sticker" if medium == "sticker" else "foreign" if any(map(str.isalpha, text)) else "say"
    key = emoji[0].text if emoji else plain
    return (key == "sad" and stay(draft)) or draft.say("wordless", key, again=True)


def repair(draft: Draft) -> bool:
    frame, thread = draft.frame, draft.thread
    if frame.shows("stop-asking", "just-listen"):
        thread.no_questions |= frame.shows("stop-asking")
        thread.no_advice |= frame.shows("just-listen")
        return draft.say(frame.card, again=True)
    if frame.shows("change-topic"):
        leave_subject(thread)
        thread.no_questions, draft.may_ask = False, True
        draft.say(frame.card, again=True)
        return False if frame.topics else lead(draft)
    is_replaced = frame.situation is not None and not at_hand(draft)
    if frame.shows("correct") or (frame.corrects and not at_hand(draft)):
        # What was misread is neither pursued nor remembered.
        events = draft.memory.events
        events[:] = [event for event in events if not event.situation or event.situation != thread.situation]
        leave_subject(thread)
    if frame.shows(*_TROUBLE) and not is_replaced:
        return draft.say(frame.card, again=True)
    if frame.shows(*_TROUBLE):
        frame.card = draft.script.cards["news"]
    if frame.corrects and frame.card.kind not in ("close", "skill"):
        draft.say("correcting", again=True)
    return False


def leave_subject(thread: Thread) -> None:
    thread.situation = thread.topic = thread.who = ""
    thread.words = []


def close(draft: Draft) -> bool:
    """Let the chat end: after a goodbye, a bare 응 opens nothing."""
    frame, thread = draft.frame, draft.thread
    if frame.card.kind == "close" and not thread.closed:
        thread.closed, thread.game = True, None
        leave_subject(thread)
        return draft.say(frame.card, again=True)
    if not (thread.closed or thread.no_questions):
        return False
    is_filler = frame.shows(*_FILLERS) or (frame.shows("other") and " " not in frame.text)
    if thread.closed and (frame.card.kind == "close" or (is_filler and frame.is_short)):
        return draft.say("quiet", again=True)
    if is_filler and frame.is_short and not frame.shows("thanks", "accept"):
        return draft.say("silence", again=True)
    thread.closed = False
    return False
