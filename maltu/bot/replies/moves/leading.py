"""The bot takes the talk somewhere, since an answer to its own question is one that it can expect."""

from datetime import date

from maltu.bot.replies.draft import Draft
from maltu.bot.replies.names import topic_names


def current_topic(draft: Draft) -> bool:
    """Go on with the topic at hand: a question, or else something new to say of it."""
    topic = draft.script.subject(draft.thread.topic)
    if not topic:
        return False
    kind, name = draft.script.kind_of(topic), "" if topic.kind == "kind" else topic.name
    return draft.ask(topic, kind, x=name) or (len(draft.parts) < 2 and draft.remark(topic, ("say", "view")))


def favourite_topic(draft: Draft) -> bool:
    """Turn to something that the user likes."""
    for like in reversed(draft.memory.likes):
        topic = topic_names(draft.script.language).card(like)
        if draft.may_ask and draft.say("memory", "favourite", x=like):
            draft.thread.topic, draft.thread.turn = topic.name if topic else "", draft.state.turns
            kind = topic and draft.script.kind_of(topic)
            return draft.ask(topic, kind, "like", surely=True, x=like)
    return False


def lead(draft: Draft) -> bool:
    """Open a new subject."""
    if draft.question or not draft.may_ask:
        return bool(draft.parts)
    if not draft.ask("openers", surely=True):
        kind = draft.random.choice(list(draft.script.kinds.values()))
        draft.ask(kind, when="open", surely=True)
    draft.thread.situation = draft.thread.topic = ""
    return bool(draft.parts)


def follow_up_event(draft: Draft) -> bool:
    """Wish luck on the day of something that the user mentioned, and ask about it afterwards."""
    today = draft.today.isoformat()
    for event in draft.memory.events:
        situation = draft.script.cards.get(event.situation)
        has_outcome = event.ahead or bool(situation and situation.lines("later"))
        if not has_outcome or today < event.day or event.mentioned == today or event.mentioned > event.day:
            continue
        event.mentioned = today
        if event.what.lower() in draft.frame.text:
            return False
        if date.fromisoformat(event.day) == draft.today:
            return draft.say("memory", "today", again=True, x=event.what)
        draft.thread.situation, draft.thread.who, draft.thread.turn = event.situation, event.who, draft.state.turns
        return draft.say(situation, "later") or draft.say("memory", "afterwards", again=True, x=event.what)
    return False
