"""Meets news in its tone, stays with a situation over several turns, and advises on it."""

from maltu.bot.replies.cards import Card, Line, mentioned
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.state import keep
from maltu.bot.replies.understanding import ADVICE_MOVES, NEWS, UNSPECIFIC
from maltu.models.frames import TROUBLING

CLOSING_POINTS = ("will-try", "never-mind", "must-do")

_MOST_WORDS = 8
# Within a situation these ask about it, and not about her or about the world.
_ASKING_OF_IT = ("ask-how", "ask-should", "ask-choice", "ask-opinion", "ask-agree", "ask-fact", "ask-other", "why")
_WANTING_TIPS = (*ADVICE_MOVES, "ask-how", "ask-other", "ask-in-my-place", "recommend", "another", "go-on")


def at_hand(draft: Draft) -> Card | None:
    """The situation of the thread, if the message goes on with it."""
    card = draft.frame.situation
    return card if card and card.name == draft.thread.situation else None


def _are_contrary(tone: str, other: str) -> bool:
    return "good" in (tone, other) and (tone in TROUBLING or other in TROUBLING)


def _enter(draft: Draft, card: Card) -> None:
    thread, frame = draft.thread, draft.frame
    if thread.situation != card.name:
        thread.words, thread.no_advice = [], False
        thread.who = frame.whose or (thread.who if frame.goes_on or not thread.situation else "")
    thread.situation, thread.turn, draft.tone = card.name, draft.state.turns, card.kind
    thread.topic = frame.topic.card.name if frame.topic else ""
    draft.slots["who"] = draft.script.called(thread.who)
    note_words(draft)


def note_words(draft: Draft) -> None:
    """Keep the words that will choose a tip or a recommendation, should one be asked for."""
    card, text = draft.script.cards.get(draft.thread.situation), draft.frame.text
    cues = [line.word_in(text) for line in mentioned(card.lines("if"), text)] if card else []
    for word in [*(topic.name.lower() for topic in draft.frame.topics[:2]), *cues]:
        keep(draft.thread.words, word, _MOST_WORDS)


def _fitting(draft: Draft, card: Card, key: str) -> Line | None:
    """A line that was written for words of the message, those of its point first."""
    if not (lines := mentioned(card.lines(key), draft.frame.text)):
        return None
    return draft.choose(mentioned(lines, draft.frame.point.text.lower()) or lines, in_order=True)


def meet_detail(draft: Draft, card: Card) -> bool:
    """With the line that was written for just this detail of the situation."""
    return draft.frame.is_harmless and draft.add(_fitting(draft, card, "told"))


def _tip(draft: Draft, card: Card) -> bool:
    cued = mentioned(card.lines("if"), f"{' '.join(draft.thread.words)} {draft.frame.text}")
    return draft.add(draft.choose(cued, in_order=True) or draft.choose(card.lines("tip"), in_order=True))


def _advised(draft: Draft) -> Card | None:
    """The situation to give tips on, where the message shows none plainly."""
    frame, script = draft.frame, draft.script
    if frame.related:
        return frame.related[0]
    topic = frame.topic.card if frame.topic else script.subject(draft.thread.topic)
    by_kind = mentioned(script.cards["advising"].lines("if"), script.kind_of(topic).name) if topic else []
    if by_kind and frame.shows("advice"):
        return script.cards[by_kind[0].text]
    return None if frame.topic or not frame.shows(*ADVICE_MOVES) else script.cards.get(draft.thread.situation)


def _answer_exactly(draft: Draft) -> bool:
    """With the line that was written for just this question, in a situation that it may be about."""
    frame = draft.frame
    earlier = draft.script.cards.get(draft.thread.situation) if frame.goes_on else None
    for card in filter(None, (frame.situation, earlier, *frame.related)):
        if line := _fitting(draft, card, "asked"):
            _enter(draft, frame.situation or card)
            return draft.add(line)
    return False


def advise(draft: Draft) -> bool:
    """Answer a question about the user's own affairs."""
    frame, card = draft.frame, draft.frame.situation
    about_it = card and (
        frame.shows(*_ASKING_OF_IT, *_WANTING_TIPS) or (frame.asks and frame.card.kind in ("point", "tell"))
    )
    if not (about_it or frame.shows(*ADVICE_MOVES, "ask-should", "ask-how", "torn") or frame.card.kind == "query"):
        return False
    if not frame.is_harmless and not (card and card.kind in TROUBLING and frame.shows(*ADVICE_MOVES)):
        return False  # tips on a trouble that she has recognised are harmless, and nothing else here is
    tells_too = frame.card.kind != "tell" and frame.point.text.lower() != frame.text
    if card and not at_hand(draft) and card.kind in TROUBLING and tells_too and not draft.parts:
        draft.say(card)
    if frame.is_harmless and _answer_exactly(draft):
        return True
    if not frame.shows(*_WANTING_TIPS) or (frame.shows("ask-other") and not frame.may_show(*ADVICE_MOVES)):
        if card and draft.add(_fitting(draft, card, "if")):
            _enter(draft, card)
            return True
        if frame.card.kind == "tell" or not (card or frame.card.kind in ("query", "point")):
            return False
        if card:
            _enter(draft, card)
        draft.say(frame.card, again=True)
        draft.ask(frame.card)
        return True
    if card and card.group == "general" and not frame.shows(*ADVICE_MOVES):
        return False
    if not card or card.group == "general":
        card = (_advised(draft) if frame.shows(*ADVICE_MOVES, "ask-how") else None) or card
    if card is None:
        return frame.card.kind == "query" and draft.say(frame.card, again=True)
    _enter(draft, card)
    draft.thread.no_advice = False
    if frame.shows("wording"):
        return draft.say(card, "words") or draft.say(frame.card, again=True)
    if not _tip(draft, card):
        return draft.say("advising", "none", again=True)
    if draft.has_room:
        _tip(draft, card)
    return True


def meet_story_first(draft: Draft) -> bool:
    """A story that ends in a question gets a word before the answer, so this never ends the turn."""
    frame = draft.frame
    if frame.is_story and frame.asks and not frame.situation and (frame.is_harmless or frame.tone != "good"):
        draft.say(NEWS.get(frame.tone))
    return False


def go_on(draft: Draft, card: Card) -> None:
    """After the first words of a later turn: a question that is left, or else a tip."""
    _enter(draft, card)
    wants_tip = card.kind in TROUBLING and not draft.thread.no_advice and card.group != "general"
    if draft.has_room and not (wants_tip and draft.add(_fitting(draft, card, "if"))):
        draft.ask(card, draft.frame.card if draft.frame.card.kind == "point" else None)


def meet_point(draft: Draft) -> bool:
    """A remark whose gist is the same on any subject. A doubtful one gets no cheer."""
    frame = draft.frame
    if frame.card.kind != "point" or not frame.is_harmless or _are_contrary(frame.card.tone, frame.tone):
        return False
    draft.tone = frame.card.tone
    return draft.say(frame.card)


def stay(draft: Draft) -> bool:
    """Meet a further detail of the situation at hand."""
    card, frame = at_hand(draft), draft.frame
    if card is None or (card.kind not in TROUBLING and not frame.is_harmless):
        return False
    tone = frame.tone if frame.tone != "plain" and (frame.is_harmless or frame.tone != "good") else ""
    if frame.shows(*CLOSING_POINTS) and frame.is_sure and meet_point(draft):
        _enter(draft, card)
        return True
    if not (meet_detail(draft, card) or meet_point(draft)):
        if not tone and frame.topic and not frame.shows(*UNSPECIFIC, "about-other", "inform"):
            return False  # small talk beside the situation
        # Its own lines assume its tone, so a neutral detail gets a neutral word.
        fits = tone and card.kind != "plain" and not _are_contrary(card.kind, tone)
        if not ((fits and draft.say(card, "stay")) or draft.say(NEWS.get(tone), ("stay", "say"))):
            draft.say("listening", again=True)
    go_on(draft, card)
    draft.tone = frame.tone
    return True


def react_to_situation(draft: Draft) -> bool:
    frame, card = draft.frame, draft.frame.situation
    tells = frame.card.kind in ("tell", "point") and not frame.shows("remark-on-bot", "advise-bot", "propose")
    if not (tells or frame.is_story):
        return False
    if at_hand(draft):
        return stay(draft)
    belied = card and (
        _are_contrary(card.kind, frame.tone)
        or (card.kind == "plain" and (frame.tone == "bad" or (frame.is_story and frame.tone != "plain")))
    )
    if belied or (card and card.kind not in TROUBLING and not frame.is_harmless):
        card = None
    if card:
        # A detail that brings up another situation is not met as fresh news.
        met = frame.goes_on and draft.thread.situation and (meet_detail(draft, card) or meet_point(draft))
        if not (met or draft.say(card) or draft.say(NEWS.get(card.kind))):
            return False
        _enter(draft, card)
        if frame.is_story and card.kind == frame.tone == "good":  # it gets more than one line
            draft.remark(NEWS["good"])
        if not draft.ask(card, surely=card.kind != "plain") and not met:
            draft.remark(card, "stay")
        return True
    return _react_to_story(draft)


def _react_to_story(draft: Draft) -> bool:
    """News that no situation fits is met in its tone."""
    frame = draft.frame
    card = draft.script.cards.get(NEWS.get(frame.tone, ""))
    is_story = frame.shows("story", "news") or frame.is_story
    is_remark = frame.card.kind == "point" or (frame.topic and frame.tone == "good" and not frame.shows("detail"))
    if card is None or (card.kind == "good" and not frame.is_harmless) or (is_remark and not is_story):
        return False
    if frame.shows("like", "dislike", "opinion") and frame.is_sure and not frame.is_story:
        return False
    draft.say(card, ("stay", "say") if draft.thread.situation == card.name else "say", again=True)
    _enter(draft, card)
    draft.ask(card, surely=True)
    return True
