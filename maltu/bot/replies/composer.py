"""Writes the reply to a message that has been read."""

from collections.abc import Iterator
from datetime import date
from itertools import chain
from pathlib import Path

from maltu.bot.messages import Observation, Reply
from maltu.bot.persona import Persona
from maltu.bot.replies.circumstances import circumstances
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.remembering import remember
from maltu.bot.replies.script import Script, Situation, checksum, load_script
from maltu.bot.replies.sentence import Sentence
from maltu.bot.replies.state import TalkState, keep
from maltu.bot.replies.understanding import Match, matches, read_sentences

REMEMBERED_REPLIES = 40
MOST_QUESTIONS_IN_A_ROW = 2

_NO_SMILING = frozenset({"stress", "depression", "tears", "gloomy", "negated", "lacks"})
_STALE_EVENT_DAYS = 14
_LONG_REPLY = {"ko": 60, "en": 130}  # characters, past which nothing optional is added


class Composer:
    """Holds no state of any user: that is in the `TalkState` that each method updates."""

    def __init__(self, persona: Persona, answers: Path | None = None) -> None:
        self.persona = persona

    def compose(self, state: TalkState, observation: Observation, *, romantic: bool = False) -> Reply:
        script = load_script(observation.language)
        sentences = self._listen(state, observation, script, romantic=romantic)
        draft = Draft(script, self.persona, state, observation, sentences[-1])
        situation = _respond(draft, sentences)
        state.situation = situation.name if situation else ""
        _develop(draft, situation)
        state.heard = checksum(observation.analysis.text)
        return Reply(_finish(draft, _emoticon_tone(situation)))

    def remember(self, state: TalkState, observation: Observation) -> None:
        """Update the memory from a message that something else will answer. `compose` does this itself."""
        self._listen(state, observation, load_script(observation.language), romantic=False)
        state.situation, state.question = "", 0

    def bring_up(self, state: TalkState, observation: Observation, *, favourite: bool = True) -> str:
        """Words that turn to something the user likes or, if nothing is known or `favourite` is off, to a new topic."""
        script = load_script(observation.language)
        sentence = Sentence(0, 0, "", circumstances(state, observation, script, romantic=False))
        draft = Draft(script, self.persona, state, observation, sentence)
        if not (favourite and _turn_to_favourite(draft)):
            draft.say_common("new_topic", again=True)
        state.situation, state.question = "", draft.question
        return " ".join(draft.parts)

    def _listen(self, state: TalkState, observation: Observation, script: Script, *, romantic: bool) -> list[Sentence]:
        sentences = read_sentences(observation.analysis, script)
        shared = circumstances(state, observation, script, romantic=romantic) | {f"bot:{self.persona.gender}"}
        state.turns += 1
        for sentence in sentences:
            sentence.traits |= shared
            if sentence.topic and script.topic_of(sentence.topic_word):
                state.topic, state.topic_turn = sentence.topic_word, state.turns
        remember(state.memory, observation.analysis, sentences, script, observation.time.date())
        return sentences


def _turn_to_favourite(draft: Draft) -> bool:
    likes = draft.state.memory.likes
    others = [like for like in likes if like != draft.state.topic] or likes
    if not others:
        return False
    liked = draft.values["liked"] = others[draft.roll(len(others))]
    draft.sentence = Sentence(0, 0, "", set(draft.sentence.traits), thing=liked)
    if topic := draft.script.topic_of(liked):
        draft.sentence.set_topic(topic, liked)
    return draft.say_common("favourite_topic", again=True)


def _answer_to_question(draft: Draft) -> bool:
    """React to a bare yes, no or noun with the lines written under the question that the bot has just asked."""
    traits = draft.sentence.traits
    follow_ups = draft.script.follow_ups.get(draft.state.question)
    if not follow_ups or "question" in traits or "brief" not in traits:
        return False
    if "fragment" in traits and "hollow" not in traits:
        return draft.say(follow_ups.get("answer"), again=True)
    answer = "no" if "no" in traits else "yes" if "yes" in traits else ""
    return draft.say(follow_ups.get(answer), again=True)


def _try(draft: Draft, match: Match, field: str = "say", *, again: bool = True) -> bool:
    draft.sentence = match.sentence
    return draft.say(match.situation.lines.get(field), again=again)


def _can_move_on(match: Match) -> bool:
    """When a situation's lines are used up, a longer message has more in it to answer."""
    return match.situation.file == "life" and "short" not in match.sentence.traits


def _best(draft: Draft, found: Iterator[Match], sentences: list[Sentence]) -> Match:
    """Say the first line of the best match, after a word for any greeting or thanks that came with it."""
    courtesy = None
    for match in found:
        if courtesy and match.sentence is courtesy.sentence:
            continue
        others = (other for other in sentences if other is not match.sentence and "hollow" not in other.traits)
        if "lead" in match.situation.lines and any(others):
            if not courtesy:
                courtesy = match
                _try(draft, match, "lead")
        elif _try(draft, match, again=not _can_move_on(match)):
            return match
        elif match.situation.tone == "sad":
            match.sentence.traits.add("gloomy")
    assert courtesy, "the last situation of a script has no condition"
    return courtesy


def _respond(draft: Draft, sentences: list[Sentence]) -> Situation | None:
    observation = draft.observation
    if observation.wish:
        draft.say_common("wish", again=True)
        if len(sentences) == 1 or "brief" in draft.sentence.traits:
            return None
    found = matches(observation.analysis, sentences, draft.script)
    first = next(found)
    if first.situation.tone != "serious" and _answer_to_question(draft):
        return None
    if "again" in draft.sentence.traits and "short" not in draft.sentence.traits:
        draft.say_common("again")
    best = _best(draft, chain([first], found), sentences)
    if "question" in best.sentence.traits and len(draft.parts) == 1 and len(sentences) > 1:
        # News that comes with a question deserves a word too.
        news = next((m for m in found if "question" not in m.sentence.traits), None)
        if news and news.situation.file == "life" and news.situation.tone != "plain" and not draft.asks:
            if _try(draft, news, "lead" if "lead" in news.situation.lines else "say", again=False):
                draft.parts.reverse()
        draft.sentence = best.sentence
    return best.situation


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


def _develop(draft: Draft, situation: Situation | None) -> None:
    """Go on from the first words: a remark, a warm word, and sometimes a question."""
    voice, state = draft.voice, draft.state
    lines, tone = (situation.lines, situation.tone) if situation else ({}, "plain")

    def has_room() -> bool:
        return not draft.asks and sum(map(len, draft.parts)) < _LONG_REPLY[draft.script.language]

    if has_room() and draft.chance(voice.remark_rate):
        draft.say(lines.get("add"))
    heartfelt = not draft.sentence.traits.isdisjoint(("short", "gloomy", "tears", "cheerful"))
    if tone in ("sad", "glad") and heartfelt and has_room() and draft.chance(voice.warmth_rate):
        draft.say_common(f"warmth_{tone}")
    if draft.observation.offer_casual:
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
        and "question" not in draft.sentence.traits
        and draft.chance(draft.voice.warmth_rate + 30)
    ):
        draft.say_common("aside")


def _emoticon_tone(situation: Situation | None) -> str:
    """A plain situation of life, such as an allergy, is nothing to smile at; nor is admitting ignorance."""
    if situation is None or (situation.tone == "plain" and situation.file != "statements"):
        return "serious"
    return situation.tone


def _finish(draft: Draft, tone: str) -> str:
    state, voice, traits = draft.state, draft.voice, draft.sentence.traits
    if tone in ("glad", "sad") and draft.chance(voice.name_rate):
        draft.call_by_name()
    text = " ".join(draft.parts)
    if checksum(text) in state.replies and "question" in traits and draft.say_common("same_answer"):
        draft.parts.insert(0, draft.parts.pop())
        text = " ".join(draft.parts)
    for _ in range(REMEMBERED_REPLIES):
        if checksum(text) not in state.replies:
            break
        asked = draft.asks
        draft.say_common("new_topic", again=True)
        text = draft.parts[-1] if asked else " ".join(draft.parts)
    keep(state.replies, checksum(text), REMEMBERED_REPLIES)
    state.question = draft.question if draft.asks else 0
    state.questions_in_a_row = state.questions_in_a_row + 1 if draft.asks else 0
    emoticons = voice.emoticons.get((draft.script.language, tone))
    subdued = draft.asks or (tone != "sad" and not traits.isdisjoint(_NO_SMILING))
    if emoticons and not subdued and draft.register != "formal" and draft.chance(voice.emoticon_rate):
        return f"{text.removesuffix('.')} {emoticons[draft.roll(len(emoticons))]}"
    return text
