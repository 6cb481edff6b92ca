"""Acknowledges what goes into the memory, and answers every question about it."""

from maltu.bot.replies.days import day_in, spoken_date
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.moves.topics import take_up
from maltu.bot.replies.names import topic_names
from maltu.bot.replies.state import Fact

_MOST_LISTED = 3
_LISTS = ("likes", "dislikes", "avoids")


def _fit(draft: Draft, fact: Fact) -> tuple[bool, bool, bool]:
    """By the person, the day and the kind of thing that the question names."""
    frame, script = draft.frame, draft.script
    day = day_in(frame.text, draft.today, script)
    topic = topic_names(script.language).card(fact.value)
    kinds = {script.kind_of(mention.card).name for mention in frame.topics}
    return (
        fact.whose == frame.whose,
        day is not None and fact.day == day.isoformat(),
        any(word[:2] in frame.text for word in fact.value.lower().split() if not word.isascii() and len(word) > 2)
        or fact.value.lower() in frame.text
        or (topic is not None and script.kind_of(topic).name in kinds),
    )


def _tell(draft: Draft, fact: Fact, others: list[Fact]) -> bool:
    value = spoken_date(fact.value, draft.script) if fact.kind == "birthday" else fact.value
    if fact.kind in _LISTS:
        value = ", ".join(other.value for other in others[:_MOST_LISTED])
    when = spoken_date(fact.day[5:], draft.script) if fact.kind == "plan" and fact.day > str(draft.today) else ""
    conditions = [name for name, holds in (("theirs", fact.whose), ("dated", when)) if holds]
    # Old lines are no worse here: the line that names the most must be the one said.
    lines = draft.script.cards["recalling"].lines(fact.kind)
    exact = [line for line in lines if line.conditions >= set(conditions)] or lines
    slots = {"x": value, "who": draft.script.called(fact.whose), "day": when}
    return draft.add(draft.choose(exact, *conditions, again=True, in_order=False, **slots), None, **slots)


def recall(draft: Draft) -> bool:
    frame, script = draft.frame, draft.script
    if not frame.shows("recall"):
        return False
    rows = script.cards["recalling"].lines("if")  # from the most telling words to the least
    asked = [kind for row in rows if row.word_in(frame.text) for kind in row.text.split()]
    known = draft.memory.facts()
    if "subject" in asked and (subject := draft.thread.topic or next((f.value for f in known if f.day), "")):
        return draft.say("recalling", "subject", again=True, x=subject)
    if "everything" in asked and known:
        kinds = list(dict.fromkeys(fact.kind for fact in known))[:_MOST_LISTED]
        return all(_tell(draft, (facts := [f for f in known if f.kind == kind])[0], facts) for kind in kinds)
    for kind in asked or ("plan", "news", "likes"):
        facts = [fact for fact in known if fact.kind == kind]
        if kind in ("name", "birthday"):
            facts = [fact for fact in facts if _fit(draft, fact)[0]]
        if facts:
            best = max(_fit(draft, fact) for fact in facts)
            facts = [fact for fact in facts if _fit(draft, fact) == best]
            return _tell(draft, facts[0], facts)
    if "name" in asked:
        draft.thread.who, draft.thread.turn = frame.whose, draft.state.turns
        return draft.say("names", "ask", again=True)
    return draft.say("recall", again=True)


def acknowledge(draft: Draft) -> bool:
    """For a name, a birthday and the like. Tastes are met as topics."""
    frame, memory = draft.frame, draft.memory
    kind = next((kind for kind in draft.told if kind not in ("like", "dislike")), None)
    if kind is None or (frame.asks and len(frame.statements) > 0 and not frame.shows("bot-name")):
        return False
    is_news = frame.situation and frame.situation.kind != "plain"
    if (is_news or (frame.is_story and frame.tone != "plain")) and kind not in ("name", "their_name", "avoids"):
        return False
    if kind == "pet":
        draft.say("noting", "pet", again=True, x=memory.pet)
        draft.ask("names", when="pet", surely=True)
        return True
    whose = frame.whose
    birthday = spoken_date(memory.birthdays[whose], draft.script) if kind == "birthday" else ""
    value = {
        "age": str(memory.age),
        "job": memory.job,
        "home": memory.home,
        "hometown": memory.hometown,
        "birthday": birthday,
    }.get(kind, "")
    draft.say("noting", kind, *["theirs"] * bool(whose), again=True, x=value, who=draft.script.called(whose))
    if frame.shows("bot-name"):
        return False
    if frame.topic and kind in ("job", "home", "their_name"):
        topic, name = frame.topic.card, take_up(draft, frame.topic)
        draft.remark(topic if kind != "their_name" else None)
        draft.ask(topic, draft.script.kind_of(topic), x=name)
    elif kind in ("name", "age"):
        draft.ask("openers")
    return True
