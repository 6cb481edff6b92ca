"""The bot speaks for herself: her tastes, what she is, and what the two are to each other."""

from maltu.bot.replies.cards import Card
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.moves.leading import follow_up_event
from maltu.bot.replies.moves.topics import take_up
from maltu.bot.replies.names import Mention, topic_names
from maltu.language.restyling import restyle

_MOST_LIKES_NAMED = 3
_BARE_QUESTION = 5  # English words and marks
_PREFERRING = ("ask-favourite", "ask-wish")
_LIVED = ("ask-ever", "ask-habit", "ask-detail")
_BEYOND_HER = ("ask-fact", "ask-how", "ask-should", "ask-meaning")
_GREETINGS = ("greeting", "good-morning", "im-back", "long-time", "how-are-you", "calling")
_ASKED_AS = {"and-you": "ask-favourite", "describe": "ask-know", "ask-other": "ask-fact"}


def _favourite(draft: Draft, kind: Card) -> bool:
    """One of the persona's likes, if it is of this kind; the written favourite is the default persona's."""
    names, likes = topic_names(draft.script.language), draft.persona.likes[draft.script.language]
    like = next((like for like in likes if (card := names.card(like)) and card.kind == kind.name), None)
    if like and like.lower() not in " ".join(kind.cells("favourite")).lower():
        return draft.say("herself", "favourite", again=True, x=like)
    draft.spoken = kind.name
    return draft.say(kind, "favourite")


def _on_topic(draft: Draft, mention: Mention, question: str) -> None:
    topic, kind, name = mention.card, draft.script.kind_of(mention.card), take_up(draft, mention)
    draft.spoken = topic.name
    if question in _PREFERRING:
        if not ((topic is not kind and draft.say(topic, "view")) or _favourite(draft, kind)):
            draft.say(kind, "view", again=True)
    elif question in _LIVED:
        draft.say(kind, "limit", again=True)
        draft.say(topic, ("view", "say"))
    elif question in _BEYOND_HER:
        # What is known of the topic may not be what was asked, so it never stands as the answer.
        draft.say(draft.frame.card, again=True)
        draft.ask(draft.frame.card)
        return
    else:
        keys = ("about", "say", "view") if question == "ask-know" else ("view", "say")
        if not (draft.say(topic, keys) or draft.say(kind, x=name)):
            draft.say(kind, "view", again=True)
    if not draft.ask(kind, topic, surely=len(draft.parts) < 2, x=name) and len(draft.parts) < 2:
        draft.remark(kind, x=name)


def _topic_at_hand(draft: Draft) -> Mention | None:
    topic = draft.script.subject(draft.thread.topic)
    return Mention(topic, topic.name, 0) if topic else None


def answer_question(draft: Draft) -> bool:
    frame = draft.frame
    if frame.shows("why"):
        return _give_reason(draft)
    if not (frame.card.kind == "ask" or frame.shows("and-you", "describe")):
        return False
    if not frame.is_harmless:
        return draft.say("herself", "wary", again=True)
    question = _ASKED_AS.get(frame.card.name, frame.card.name)
    # A question that names nothing is about the topic at hand, but one that names something unknown is not.
    nouns = [form for form, tag, _, _ in frame.point.morphemes if tag == "NNP" or (tag == "NNG" and len(form) > 2)]
    names_nothing = not nouns if frame.point.language == "ko" else len(frame.point.forms) <= _BARE_QUESTION
    leans = frame.card.kind == "thread" or (names_nothing and frame.goes_on and question not in _BEYOND_HER)
    if topic := frame.topic or (_topic_at_hand(draft) if leans else None):
        _on_topic(draft, topic, question)
    elif frame.shows("and-you") and (own := draft.script.cards.get(draft.thread.spoken)) and own.kind == "self":
        draft.say(own, again=True)
    else:
        draft.say(frame.card, again=True)
        draft.ask(frame.card)
    return True


def _explain_tie(draft: Draft) -> bool:
    return draft.say("tie", "why", *draft.conditions & {"given"}, again=True)


def _give_reason(draft: Draft) -> bool:
    script, spoken = draft.script, draft.thread.spoken
    if spoken == "what-are-we" and not draft.observation.in_group:
        return _explain_tie(draft)
    if draft.say(script.cards.get(spoken) or script.kinds.get(spoken), "why", again=True):
        return True
    if topic := script.topics.get(spoken):
        draft.say("herself", "reason", again=True, x=topic.name)
        return draft.say(topic, ("say", "about", "view"), again=True)
    return draft.say("why", again=True)


def speak_for_herself(draft: Draft) -> bool:
    frame, persona, language = draft.frame, draft.persona, draft.script.language
    if frame.shows("what-are-we"):
        if draft.observation.in_group:  # a guess is never posted to a group
            return draft.say("tie", "group", again=True)
        return draft.say("tie", again=True) and _explain_tie(draft)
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
    if not known.get(frame.card.name):
        draft.ask(frame.card)
    return True


def exchange_courtesies(draft: Draft) -> bool:
    frame = draft.frame
    if frame.card.kind != "chat":
        return False
    if not (frame.is_harmless or frame.shows("insult", "complaint", "politics", "religion")):
        return False
    draft.say(frame.card, again=True)
    if not (frame.shows(*_GREETINGS) and not draft.question and follow_up_event(draft)):
        draft.ask(frame.card, surely=frame.shows(*_GREETINGS))
    return True
