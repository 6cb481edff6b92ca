"""The first words of a reply: what answers the message."""

from collections.abc import Iterator
from itertools import chain

from maltu.bot.replies.draft import Draft
from maltu.bot.replies.script import Situation
from maltu.bot.replies.sentence import Sentence
from maltu.bot.replies.understanding import Match, matches


def _answer_to_question(draft: Draft) -> bool:
    """React to a bare yes, no or noun with the lines written under the question that the bot has just asked."""
    traits = draft.sentence.traits
    follow_ups = draft.script.follow_ups.get(draft.state.question)
    if not follow_ups or not traits.isdisjoint(("question", "favour")) or "brief" not in traits:
        return False
    if ("fragment" in traits or {"copula", "one-word"} <= traits) and "hollow" not in traits:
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
        if courtesy and match.situation.file == "fallbacks":  # the rest calls for no more than the courtesy does
            draft.parts.pop()
            _try(draft, courtesy)
            break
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


def _acknowledge_news(draft: Draft, rest: Iterator[Match]) -> None:
    """News that comes with a question gets a word before the answer."""
    answered = draft.sentence
    news = next((match for match in rest if "question" not in match.sentence.traits), None)
    if news and news.situation.file == "life" and news.situation.tone != "plain":
        field = "lead" if "lead" in news.situation.lines else "say"
        if _try(draft, news, field, again=False):
            draft.parts.reverse()
    draft.sentence = answered


def respond(draft: Draft, sentences: list[Sentence]) -> Situation | None:
    """Write the first words of the reply. Returns the situation that they answer, if it was one."""
    observation = draft.observation
    if observation.wish:
        draft.say_common("wish", again=True)
        traits = draft.sentence.traits
        goes_on = "question" in traits and not traits.isdisjoint(("either", "topic"))
        if not goes_on and (len(sentences) == 1 or "small" in traits):
            return None
    found = matches(observation.analysis, sentences, draft.script)
    first = next(found)
    grave = first.situation.tone == "serious" and first.situation.file == "first"
    news = first.by_words and first.situation.tone in ("sad", "serious")
    if not grave and not news and first.situation.file != "formulas" and _answer_to_question(draft):
        return None
    if not grave and "again" in draft.sentence.traits and "short" not in draft.sentence.traits:
        draft.say_common("again")
    best = _best(draft, chain([first], found), sentences)
    tells_too = len(sentences) > 1 and any(other.traits.isdisjoint(("question", "hollow")) for other in sentences)
    if "question" in best.sentence.traits and len(draft.parts) == 1 and tells_too and not draft.asks:
        _acknowledge_news(draft, found)
    return best.situation
