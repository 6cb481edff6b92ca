"""Takes the answer to the bot's own question."""

from maltu.bot.replies.cards import Line, mentioned
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.moves.leading import current_topic
from maltu.bot.replies.moves.situations import at_hand, go_on, meet_detail, note_words
from maltu.bot.replies.moves.topics import talk_topic
from maltu.language.agreement import agrees
from maltu.models.frames import TROUBLING

_POLAR, _ANY = (["yes"], ["no"]), ["*"]
_ANSWERING = ("answer", "yes", "no", "unsure", "agree")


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
    if frame.shows("no", "not-yet") or (frame.is_short and patterns.search("denying", frame.text)):
        return "no"
    # Korean says yes by saying the verb again: 드셨어요? 먹었어.
    repeats = frame.is_short and frame.text.split()[-1][:2] == question.text.split()[-1][:2]
    return "yes" if repeats or frame.shows("yes", "agree") else ""


def _expected(draft: Draft, question: Line) -> list[Line]:
    """The reactions that were written for this very answer."""
    text = draft.frame.text
    options = [line for line in question.answers if line.words not in (*_POLAR, _ANY)]
    # The answer comes first, and its reason may name the other option: 밖이 좋지, 집에 있으면 답답해.
    expected = sorted(mentioned(options, text), key=lambda line: text.find(line.word_in(text)))
    for option, place in zip(options, ("the former", "the latter"), strict=False):
        expected += [option] if len(options) == 2 and draft.script.patterns.search(place, text) else []
    polarity = _polarity(draft, question)
    return expected + [line for line in question.answers if line.words == [polarity]]


def take_answer(draft: Draft) -> bool:
    frame, thread = draft.frame, draft.thread
    question = open_question(draft) if thread.question else None
    if not question or not frame.is_harmless or frame.corrects or set(draft.told) - {"like", "dislike"}:
        return False
    is_answer, situation = frame.shows(*_ANSWERING), at_hand(draft)
    is_remark = frame.card.kind in ("tell", "point") and (frame.goes_on or frame.is_short) and not frame.asks
    is_news = frame.situation and not situation and frame.shows("news") and frame.is_sure
    if is_news or not (is_answer or is_remark or frame.shows("and-you") or (frame.is_short and not frame.is_sure)):
        return False
    if not situation and frame.tone in TROUBLING and not (frame.is_short or thread.situation):
        return False
    if expected := _expected(draft, question):
        draft.add(draft.choose(expected[:1], again=True))
        if situation and not frame.is_short and draft.has_room:
            meet_detail(draft, situation)
    elif not (situation and not frame.asks and meet_detail(draft, situation)):
        is_closed = any(line.words in _POLAR for line in question.answers) and not frame.shows("unsure", "answer")
        is_plain = is_answer or (frame.shows("detail", "other") and frame.tone == "plain")
        names_topic = frame.topic and frame.topic.card.name != thread.topic and not situation
        others = [line for line in question.answers if line.words == _ANY]
        if is_closed or not is_plain or names_topic or not draft.add(draft.choose(others, again=True)):
            return False
    note_words(draft)
    if frame.shows("and-you"):
        return False
    if situation:
        go_on(draft, situation)
    elif not (frame.topic and frame.topic.card.name != thread.topic and talk_topic(draft)):
        thread.turn = draft.state.turns
        current_topic(draft)
    return True
