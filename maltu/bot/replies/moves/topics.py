"""Small talk: the topic that a message names, and what to say when it names none."""

from maltu.bot.replies.draft import Draft
from maltu.bot.replies.moves.leading import current_topic, lead
from maltu.bot.replies.moves.situations import CLOSING_POINTS, at_hand, go_on, meet_point, note_words
from maltu.bot.replies.names import Mention
from maltu.bot.replies.understanding import is_faint

_MODES = {"did": "did", "plan": "plan", "want": "plan", "was-fun": "did"}
_INVITING = ("ack", "laugh", "agree", "unsure", "amazed", "yes", "no", "go-on")  # the next word is the bot's


def take_up(draft: Draft, topic: Mention) -> str:
    """Make it the subject. Gives its name for a slot: none for a kind, whose lines then speak of it as a whole."""
    thread = draft.thread
    if thread.topic != topic.card.name and draft.state.turns - thread.turn > 1:
        thread.words = []
    thread.situation = thread.situation if at_hand(draft) else ""
    thread.topic, thread.turn = topic.card.name, draft.state.turns
    note_words(draft)
    return "" if topic.card.kind == "kind" else topic.name


def talk_topic(draft: Draft) -> bool:
    """Acknowledge what the user does with the topic, say something of it if it is new, and ask."""
    frame = draft.frame
    if not frame.topic or not frame.is_harmless or frame.card.kind not in ("tell", "point", "thread"):
        return False
    if at_hand(draft) and not (frame.is_sure and frame.shows("like", "dislike", "hooked", "plan", "want")):
        return False  # within a situation, a noun is a detail of it
    topic, is_new = frame.topic.card, frame.topic.card.name != draft.thread.topic
    is_taste = frame.shows("like", "dislike", "hooked") or (frame.is_short and frame.shows("answer", "other"))
    if (is_faint(topic, draft.script) and not is_taste) or frame.shows(*CLOSING_POINTS, "ack", "agree", "laugh"):
        return False
    name, kind = take_up(draft, frame.topic), draft.script.kind_of(topic)
    move = frame.card if frame.is_sure and frame.card.kind != "thread" else None
    named = frame.topic.name if len(frame.topics) == 1 or frame.shows("like") else ""
    led = bool(draft.parts) or meet_point(draft) or draft.say(move, ("lead", "say"), x=named)
    sours = frame.tone == "bad" or frame.shows("dislike", "never", "disagree")
    if topic is not kind and not sours and (is_new or not led):
        draft.remark(topic, ("view", "say") if is_new else ("say", "view"))
    if not draft.parts:
        draft.say("listening", again=True)
    mode = _MODES.get(frame.card.name, "")
    asked = (move,) if sours or frame.shows("propose") else (kind, topic, move) if mode else (topic, kind, move)
    if not draft.ask(*asked, when=mode, surely=len(draft.parts) < 2, x=name) and not led:
        draft.remark(kind, x=name)
    return True


def carry_on(draft: Draft) -> bool:
    """For a message that was not understood, or that adds little: harmless whatever it meant."""
    frame, situation = draft.frame, at_hand(draft)
    is_plain = frame.card.kind == "thread" or (frame.card.kind == "tell" and frame.is_sure)
    card = frame.card if is_plain and frame.is_harmless and frame.card.lines("say") else draft.script.cards["listening"]
    if meet_point(draft):
        card = frame.card
    elif not draft.parts:
        draft.say(card, again=True)
    if not frame.is_harmless:
        draft.ask("listening", surely=True)
    elif situation and not frame.shows(*CLOSING_POINTS):
        go_on(draft, situation)
    elif card.kind != "thread":
        subject = draft.script.subject(draft.thread.topic) if frame.goes_on and card.name == "listening" else None
        draft.ask(subject, card, surely=card.name == "listening")
    elif frame.shows("lead") or (frame.shows(*_INVITING) and not current_topic(draft)):
        lead(draft)
    return True
