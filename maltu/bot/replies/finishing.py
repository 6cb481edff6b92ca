"""The rest of a reply: a remark, a warm word, a question, and the manner of the relationship."""

import re
from datetime import date

from maltu.bot.replies.draft import Draft
from maltu.bot.replies.script import Situation, checksum
from maltu.bot.replies.state import keep

REMEMBERED_REPLIES = 40
MOST_QUESTIONS_IN_A_ROW = 2

_NO_SMILING = frozenset({"stress", "depression", "tears", "gloomy", "downbeat", "negated", "lacks"})
_TRIES_WITH_ONE_LINE = 12
_CLOSING_QUESTION = re.compile(r"(?<=[.!]) [^.!?]+\?$")
_STALE_EVENT_DAYS = 14
_CHARACTERS_FOR_ONE_KOREAN = {"ko": 1.0, "en": 2.2}


def _recall_event(draft: Draft) -> bool:
    """Wish luck on the day of something that the user mentioned, and ask about it afterwards."""
    memory, today = draft.state.memory, draft.observation.time.date()
    for event in memory.events:
        days_since = (today - date.fromisoformat(event.day)).days
        if days_since < 0 or event.mentioned == today.isoformat():
            continue
        event.mentioned = today.isoformat()
        if days_since:
            memory.events.remove(event)
        if days_since > _STALE_EVENT_DAYS or event.what in draft.observation.analysis.text.lower():
            return False
        draft.values["event"] = event.what
        kind = "ordeal" if event.what in draft.script.words["ordeals"] else "outing"
        if days_since:
            draft.state.situation = "event-recalled"
        return draft.say_common(f"{kind}_{'past' if days_since else 'today'}", again=True)
    return False


def develop(draft: Draft, situation: Situation | None) -> None:
    """Go on from the first words: a remark, a warm word, and sometimes a question."""
    voice, state = draft.voice, draft.state
    lines, tone = (situation.lines, situation.tone) if situation else ({}, "plain")

    room = voice.length * _CHARACTERS_FOR_ONE_KOREAN[draft.script.language]

    def has_room() -> bool:
        return not draft.asks and sum(map(len, draft.parts)) < room

    if has_room() and draft.chance(voice.remark_rate):
        draft.say(lines.get("add"))
    heartfelt = len(draft.parts) == 1 and "small" in draft.sentence.traits
    if tone in ("sad", "glad") and heartfelt and has_room() and draft.chance(voice.warmth_rate):
        draft.say_common(f"warmth_{tone}")
    if draft.observation.offer_casual:
        # A yes must answer the offer, so it takes the place of any other question.
        draft.parts[-1] = _CLOSING_QUESTION.sub("", draft.parts[-1])
        draft.say_common("offer_casual", again=True)
    elif tone in ("plain", "glad") and not draft.asks and _recall_event(draft):
        return
    elif has_room() and state.questions_in_a_row < MOST_QUESTIONS_IN_A_ROW:
        bare = len(draft.parts) == 1 and draft.parts[0].count(" ") < 5
        if not ((bare or draft.chance(voice.question_rate)) and draft.say(lines.get("ask"))) and tone == "plain":
            _aside(draft)


def _aside(draft: Draft) -> None:
    """Now and then, a word about the hour or the mood, or in the manner of the relationship."""
    if (
        draft.state.turns % 6 == 3
        and "small" in draft.sentence.traits
        and draft.sentence.traits.isdisjoint(("question", "negated", "lacks", "you"))
        and draft.chance(draft.voice.warmth_rate + 30)
    ):
        draft.say_common("aside")


def _emoticon_tone(situation: Situation | None) -> str:
    """A plain situation of life, such as an allergy, is nothing to smile at; nor is admitting ignorance."""
    if situation is None or (situation.tone == "plain" and situation.file != "statements"):
        return "serious"
    return situation.tone


def _make_new(draft: Draft, tone: str) -> None:
    """Add to a reply that has been sent before, until it is one that has not."""
    sent, base = draft.state.replies, draft.parts
    filler = "staying" if tone in ("sad", "serious") or draft.asks else "new_topic"
    if checksum(draft.text) not in sent:
        return
    if "question" in draft.sentence.traits and draft.say_common("same_answer"):
        base.insert(0, base.pop())
    for attempt in range(REMEMBERED_REPLIES):
        if checksum(draft.text) not in sent:
            return
        draft.parts = base[:]
        for _ in range(1 + attempt // _TRIES_WITH_ONE_LINE):
            draft.say_common(filler, again=True)
        if base[-1].endswith("?"):
            draft.parts.append(draft.parts.pop(len(base) - 1))


def finish(draft: Draft, situation: Situation | None) -> str:
    """The text of the reply, in the relationship's manner; the state records it."""
    state, voice = draft.state, draft.voice
    tone = _emoticon_tone(situation)
    if tone in ("glad", "sad") and draft.chance(voice.name_rate):
        draft.call_by_name()
    _make_new(draft, situation.tone if situation else "plain")
    keep(state.replies, checksum(draft.text), REMEMBERED_REPLIES)
    state.question = draft.question if draft.asks else 0
    state.questions_in_a_row = state.questions_in_a_row + 1 if draft.asks else 0
    emoticons = voice.emoticons.get((draft.script.language, tone))
    subdued = draft.asks or (tone != "sad" and not draft.sentence.traits.isdisjoint(_NO_SMILING))
    subdued |= tone == "plain" and draft.sentence.traits.isdisjoint(("laugh", "cheerful", "want", "plan"))
    if emoticons and not subdued and draft.register != "formal" and draft.chance(voice.emoticon_rate):
        return f"{draft.text.removesuffix('.')} {emoticons[draft.roll(len(emoticons))]}"
    return draft.text
