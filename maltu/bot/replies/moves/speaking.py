"""The bot speaks for herself: her tastes, what she is, and what the two are to each other."""

from maltu.bot.replies.cards import Card
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.moves.leading import current_topic, follow_up_event
from maltu.bot.replies.moves.reacting import take_up
from maltu.bot.replies.names import Mention, topic_names
from maltu.bot.replies.understanding import SURE
from maltu.language.restyling import restyle

_MOST_LIKES_NAMED = 3
_LIVED = ("ask-ever", "ask-habit", "ask-detail")
_GREETINGS = ("greeting", "good-morning", "im-back", "long-time", "how-are-you", "calling")


def _favourite(draft: Draft, kind: Card) -> bool:
    """One of the persona's likes, if it is of this kind; the written favourite is the default persona's."""
    names = topic_names(draft.script.language)
    likes = (
        like
        for like in draft.persona.likes[draft.script.language]
        if (card := names.card(like)) and card.kind == kind.name
    )
    like = next(likes, None)
    if like and like.lower() not in " ".join(kind.cells("favourite")).lower():
        return draft.say("herself", "favourite", again=True, x=like)
    draft.spoken = kind.name
    return draft.say(kind, "favourite", again=True)


def _on_topic(draft: Draft, mention: Mention, question: str) -> None:
    topic, kind = mention.card, draft.script.kind_of(mention.card)
    name = take_up(draft, mention)
    thing = "" if name in kind.cells("names") else name
    draft.spoken = topic.name
    if question in ("ask-favourite", "ask-wish") and (topic is kind or not draft.say(topic, "view")):
        _favourite(draft, kind)
    elif question in _LIVED:
        draft.say(kind, "limit", again=True)
        _ = draft.say(topic, "view") or draft.say(topic)
    elif question in ("ask-fact", "ask-how", "ask-should", "ask-meaning"):
        # What is known of the topic may not be what was asked, so it never stands as the answer.
        if not (question == "ask-fact" and draft.frame.score < 1 and topic.lines("about")):
            draft.say(question, again=True)
        else:
            draft.say("herself", "partly", again=True)
        _ = question != "ask-should" and topic is not kind and (draft.say(topic, "about") or draft.say(topic))
    elif question not in ("ask-favourite", "ask-wish"):
        _ = draft.frame.score > SURE and draft.say(question, "lead", x=name)
        keys = ("about", "say", "view") if question == "ask-know" else ("view", "say")
        _ = (
            any(draft.say(topic, key) for key in keys)
            or draft.say(kind, x=thing)
            or draft.say(kind, "view", again=True)
        )
    askers = (kind, topic) if len(draft.parts) < 2 else (topic, kind)
    _ = any(draft.ask(card, surely=len(draft.parts) < 2, x=thing) for card in askers)


def _topic_at_hand(draft: Draft) -> Mention | None:
    topic = draft.script.subject(draft.thread.topic)
    name = topic and (topic.cells("names")[0] if topic.kind == "kind" else topic.name)
    return Mention(topic, name, 0) if topic and name else None


def answer_question(draft: Draft) -> bool:
    frame = draft.frame
    if frame.shows("why"):
        return _give_reason(draft)
    asks = frame.card.kind == "ask" or frame.shows("and-you", "describe") or (frame.asks and frame.shows("other"))
    if not asks:
        return False
    if not frame.is_harmless:
        return draft.say("herself", "wary", again=True)
    question = {"and-you": "ask-favourite", "describe": "ask-know", "other": "ask-opinion"}.get(
        frame.card.name, frame.card.name
    )
    leans = frame.card.kind == "thread" or (
        frame.is_short and question not in ("ask-fact", "ask-should", "ask-meaning")
    )
    if topic := frame.topic or (_topic_at_hand(draft) if leans else None):
        _on_topic(draft, topic, question)
    elif frame.shows("and-you") and (own := draft.script.cards.get(draft.thread.spoken)) and own.kind == "self":
        draft.say(own, again=True)
    else:
        draft.say(frame.card, again=True)
        _ = draft.ask(frame.card) or current_topic(draft)
    return True


def _give_reason(draft: Draft) -> bool:
    script, spoken = draft.script, draft.thread.spoken
    if spoken == "what-are-we":
        return draft.say("tie", "why", *draft.conditions & {"given"}, again=True)
    card = script.cards.get(spoken) or script.kinds.get(spoken)
    if card and draft.say(card, "why", again=True):
        return True
    topic = script.topics.get(spoken)
    if topic and draft.say("herself", "reason", again=True, x=topic.name):
        return draft.say(topic) or draft.say(topic, "about") or draft.say(topic, "view", again=True)
    return draft.say("why", again=True)


def speak_for_herself(draft: Draft) -> bool:
    frame, persona, language = draft.frame, draft.persona, draft.script.language
    if frame.shows("what-are-we"):
        return draft.say("tie", again=True) and draft.say("tie", "why", *draft.conditions & {"given"}, again=True)
    if frame.card.kind != "self":
        return False
    if frame.shows("bot-likes") and frame.topic:
        _on_topic(draft, frame.topic, "ask-favourite")
        return True
    if frame.shows("bot-gender"):
        draft.say("herself", "gender", persona.gender, again=True)
    elif frame.shows("bot-character"):
        draft.parts.append(restyle(persona.character[language], draft.register))
    elif frame.shows("bot-likes"):
        draft.say("herself", "likes", again=True, x=", ".join(persona.likes[language][:_MOST_LIKES_NAMED]))
    else:
        draft.say(frame.card, again=True)
    known = {"bot-name": draft.memory.name, "bot-age": draft.memory.age, "bot-birthday": draft.memory.birthdays.get("")}
    _ = known.get(frame.card.name) or draft.ask(frame.card)
    return True


def exchange_courtesies(draft: Draft) -> bool:
    frame = draft.frame
    if frame.card.kind != "chat" or not (
        frame.is_harmless or frame.shows("insult", "complaint", "politics", "religion")
    ):
        return False
    draft.say(frame.card, again=True)
    if not (frame.shows(*_GREETINGS) and not draft.question and follow_up_event(draft)):
        draft.ask(frame.card, surely=frame.shows(*_GREETINGS))
    return True
