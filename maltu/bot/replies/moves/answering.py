"""Takes the answer to the bot's own question."""

from maltu.bot.replies.cards import Line, mentioned
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.moves.leading import current_topic
from maltu.bot.replies.moves.situations import go_on, is_detail, note_words
from maltu.bot.replies.moves.topics import talk_topic
from maltu.bot.replies.understanding import SURE, is_situation
from maltu.language.agreement import agrees
from maltu.models.frames import TROUBLING

_OWN_BUSINESS = ("recommend", "advice", "more-advice", "wording", "recall", "why", "describe", "what-are-we", "lead")
_POLAR = (["yes"], ["no"])


def open_question(draft: Draft) -> Line | None:
    thread, script = draft.thread, draft.script
    cards = (script.cards.get(thread.asker), script.topics.get(thread.asker), script.kinds.get(thread.asker))
    lines = (line for card in cards if card for line in card.lines("ask"))
    return next((line for line in lines if line.code == thread.question), None)


def _polarity(draft: Draft, question: Line) -> str:
    frame, patterns = draft.frame, draft.script.patterns
    if (agreed := agrees(draft.observation.analysis)) is not None:
        return "yes" if agreed else "no"
    for polarity in "no", "yes":
        if patterns.search(f"opens with {polarity}", frame.text):
            return polarity
    if frame.is_short and (frame.shows("no") or patterns.search("denying", frame.text)):
        return "no"
    # Korean says yes by saying the verb again: 드셨어요? 먹었어.
    repeats = frame.is_short and frame.text.split()[-1][:2] == question.text.split()[-1][:2]
    return "yes" if repeats or (frame.is_short and frame.shows("yes", "agree")) else ""


def take_answer(draft: Draft) -> bool:
    frame, thread = draft.frame, draft.thread
    question = open_question(draft) if thread.question else None
    if not question or not frame.is_harmless or frame.shows(*_OWN_BUSINESS) or frame.seeks_advice or frame.corrects:
        return False
    if (frame.asks and not frame.shows("and-you")) or (frame.card.kind in ("chat", "skill") and frame.score > SURE):
        return False
    if draft.told and "like" not in draft.told and "dislike" not in draft.told:
        return False
    expected = mentioned((line for line in question.answers if line.words not in _POLAR), frame.text)
    options = [line for line in question.answers if line.words not in (*_POLAR, ["*"])]
    for option, place in zip(options, ("the former", "the latter"), strict=False):
        expected += [option] if len(options) == 2 and draft.script.patterns.search(place, frame.text) else []
    polarity = _polarity(draft, question)
    expected += [line for line in question.answers if line.words == [polarity]]
    in_situation = bool(thread.situation) and (is_detail(draft) or (bool(expected) and frame.is_short))
    news = is_situation(frame.card) and frame.card.kind != "plain" and frame.score > SURE
    if not in_situation and (news or (frame.tone in TROUBLING and not frame.is_short)):
        return False
    new_topic = frame.topic is not None and frame.topic.card.name != thread.topic and not in_situation
    if not expected:
        closed = any(line.words in _POLAR for line in question.answers)
        explains = in_situation and draft.script.patterns.search("explaining", frame.text)
        evades = frame.card.kind == "thread" and frame.score > SURE and not frame.shows("unsure", "introduce", "refine")
        if new_topic or evades or (closed and not frame.shows("unsure")) or not (frame.is_short or explains):
            return False
        if in_situation and frame.tone == "bad":
            return False
        expected = [line for line in question.answers if line.words == ["*"]]
    if not (line := draft.choose(expected[:1], again=True)):
        return False
    draft.add(line)
    note_words(draft)
    if frame.shows("and-you"):
        return False
    if in_situation:
        go_on(draft)
    elif not (new_topic and talk_topic(draft)):
        thread.turn = draft.state.turns
        current_topic(draft)
    return True
