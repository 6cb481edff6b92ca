"""Small talk: the topic that a message names, and what to say when it names none."""

from maltu.bot.replies.draft import Draft
from maltu.bot.replies.moves.leading import current_topic, lead
from maltu.bot.replies.moves.situations import is_detail, note_words, stay
from maltu.bot.replies.names import Mention
from maltu.bot.replies.understanding import SURE

_MODES = {"did": "did", "plan": "plan", "want": "plan"}
_INVITING = ("ack", "laugh", "agree", "unsure", "amazed", "yes", "no", "go-on")  # the next word is the bot's


def take_up(draft: Draft, topic: Mention) -> str:
    """Make it the subject. Gives its name for a slot: none for a kind, whose lines then speak of it as a whole."""
    thread = draft.thread
    if thread.topic != topic.card.name and draft.state.turns - thread.turn > 1:
        thread.words = []
    thread.situation, thread.topic, thread.turn = "", topic.card.name, draft.state.turns
    note_words(draft)
    return "" if topic.card.kind == "kind" else topic.name


def talk_topic(draft: Draft) -> bool:
    """Acknowledge what the user does with the topic, say something of it, and ask."""
    frame = draft.frame
    if not frame.topic or not frame.is_harmless:
        return False
    topic, is_new = frame.topic.card, frame.topic.card.name != draft.thread.topic
    name, kind = take_up(draft, frame.topic), draft.script.kind_of(topic)
    move = frame.card if frame.card.kind == "tell" and frame.score > -SURE else None
    led = bool(draft.parts) or draft.say(move, "lead", x=frame.topic.name if topic is not kind or is_new else "")
    keys = ("view", "say") if is_new and frame.shows("like", "opinion", "remark-on-bot") else ("say", "view")
    if not ((topic is not kind and draft.say(topic, keys)) or draft.say(kind, keys, x=name) or led):
        draft.say("listening", again=True)
    if move and frame.shows("dislike", "never", "propose"):
        draft.ask(move)
        return True
    mode = _MODES.get(move.name, "") if move else ""
    # A reply that has nothing in the relationship's voice yet gets it from the kind's lines.
    if led:
        draft.ask(*((kind, topic) if mode else (topic, kind)), move, when=mode, x=name)
    elif not draft.ask(kind, topic, x=name):
        draft.remark(kind, x=name)
    return True


def carry_on(draft: Draft) -> bool:
    """For a message that was not understood, or that adds little: harmless whatever it meant."""
    frame = draft.frame
    is_sure = frame.card.kind in ("tell", "thread") and frame.is_harmless and frame.score > -SURE
    card = frame.card if is_sure and frame.card.lines("say") else draft.script.cards["listening"]
    if frame.shows("yes", "no", "agree", "sigh", "ack", "unsure") and is_detail(draft) and stay(draft):
        return True
    if not draft.parts:
        draft.say(card, again=True)
    if not frame.is_harmless:
        draft.ask("listening", surely=True)
    elif card.kind != "thread":
        if card.name != "listening" or not current_topic(draft):
            draft.ask(card, "listening")
    elif frame.shows("lead") or (frame.shows(*_INVITING) and not current_topic(draft)):
        lead(draft)
    return True
