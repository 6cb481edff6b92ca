"""Meets news in its tone, stays with a situation over several turns, and advises on it."""

from maltu.bot.replies.cards import Card, mentioned
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.state import keep
from maltu.bot.replies.understanding import SURE, is_situation
from maltu.models.frames import TROUBLING

_NEWS = {"good": "good-news", "bad": "bad-news", "worry": "worrying-news"}  # for a story that no situation fits
_MOST_WORDS = 8
# Turns in a row that are taken to go on with good or troubling news, without any sign of it.
_MOST_DETAILS = {False: 1, True: 2}
_LEAST_FOR_ADVICE = -0.5
_PLAINLY_NEW = 0.4  # a score at which another situation takes over from a troubling one


def _at_hand(draft: Draft) -> Card | None:
    return draft.script.cards.get(draft.thread.situation)


def _are_contrary(tone: str, other: str) -> bool:
    return "good" in (tone, other) and (tone in TROUBLING or other in TROUBLING)


def _enter(draft: Draft, card: Card) -> None:
    thread, frame = draft.thread, draft.frame
    if thread.situation != card.name:
        thread.words, thread.no_advice, thread.details = [], False, 0
        thread.who = frame.whose or ("" if thread.situation else thread.who)
    thread.situation, thread.turn = card.name, draft.state.turns
    thread.topic = frame.topic.card.name if frame.topic else ""
    draft.slots["who"] = draft.script.called(thread.who)
    note_words(draft)


def note_words(draft: Draft) -> None:
    """Keep the words that will choose a tip or a recommendation, should one be asked for."""
    card, text = _at_hand(draft), draft.frame.text
    cues = [line.word_in(text) for line in mentioned(card.lines("if"), text)] if card else []
    for word in [*(topic.name.lower() for topic in draft.frame.topics[:2]), *cues]:
        keep(draft.thread.words, word, _MOST_WORDS)


def _fitting_tip(draft: Draft, card: Card) -> bool:
    for text in draft.frame.text, " ".join(draft.thread.words):
        if line := draft.choose(mentioned(card.lines("if"), text), in_order=True):
            draft.add(line)
            return True
    return False


def _tip(draft: Draft, card: Card) -> bool:
    if _fitting_tip(draft, card):
        return True
    if line := draft.choose(card.lines("tip"), in_order=True):
        draft.add(line)
    return line is not None


def is_detail(draft: Draft) -> bool:
    """Whether the message goes on with the situation at hand, and does not bring another subject."""
    frame, thread, current = draft.frame, draft.thread, _at_hand(draft)
    if (
        current is None
        or frame.asks
        or frame.corrects
        or frame.card.kind in ("chat", "skill")
        or frame.shows("recommend")
    ):
        return False
    if current.kind == "good" and frame.tone in TROUBLING:
        return False
    if frame.card is current or frame.card.kind == "thread":
        return True
    troubling, explains = current.kind in TROUBLING, draft.script.patterns.search("explaining", frame.text)
    if not explains and draft.script.patterns.search("new subject", frame.text):
        return False
    if is_situation(frame.card):
        if current.group in ("feelings", "general") and frame.card.group != "feelings":
            return False  # the cause of a feeling is the better subject
        if _are_contrary(current.kind, frame.card.kind) and not (troubling and explains):
            return frame.score < -SURE and frame.tone != frame.card.kind
        return bool(explains) or frame.score < (_PLAINLY_NEW if troubling else SURE)
    if current.kind == "plain":
        return frame.is_short and not frame.topic and thread.asker == current.name and frame.tone == "plain"
    if frame.tone != "plain" and not (troubling and explains):
        return not _are_contrary(current.kind, frame.tone) or frame.is_short
    changes_topic = frame.topic is not None and frame.topic.card.name != thread.topic
    tells_taste = frame.shows("like", "dislike", "habit", "want") and frame.score > -SURE
    moves_on = changes_topic and not explains and (tells_taste or not frame.is_short or not troubling)
    return not moves_on and thread.details < _MOST_DETAILS[troubling]


def go_on(draft: Draft) -> None:
    """After the first words of a later turn: a tip that fits, a question that is left, or else another tip."""
    card, thread = _at_hand(draft), draft.thread
    if not card:
        return
    thread.turn, draft.tone = draft.state.turns, card.kind
    advises = card.kind in TROUBLING and not thread.no_advice and card.group != "general"
    if (advises and _fitting_tip(draft, card)) or draft.ask(card) or not draft.has_room:
        return
    if not (advises and _tip(draft, card)) and len(draft.parts) < 2:
        draft.say(card, "stay")


def stay(draft: Draft) -> bool:
    """Meet a further detail in the situation's tone."""
    card, frame = _at_hand(draft), draft.frame
    if card is None or (card.kind not in TROUBLING and not frame.is_harmless):
        return False
    feeling = frame.card if frame.card.group == "feelings" and frame.card.kind != "plain" else None
    news = _NEWS.get(card.kind)
    if not draft.say(feeling):
        if card.kind in TROUBLING and (frame.tone in TROUBLING or frame.is_short) and frame.card.kind != "thread":
            draft.say(_NEWS[frame.tone if frame.tone in TROUBLING else card.kind])
        if not (draft.say(card, "stay") or draft.parts or draft.say(news, ("stay", "say"))):
            return False
    go_on(draft)
    return True


def _advised(draft: Draft, current: Card | None) -> Card | None:
    """The situation that the message names, or else the one at hand."""
    frame = draft.frame
    if is_situation(frame.card) and frame.score > -SURE:
        return frame.card
    if current and current.group != "general":
        return current
    topic = frame.topic.card if frame.topic else draft.script.subject(draft.thread.topic)
    by_kind = mentioned(draft.script.cards["advising"].lines("if"), draft.script.kind_of(topic).name) if topic else []
    if by_kind and not frame.topic:
        return draft.script.cards[by_kind[0].text]
    likely = (draft.script.cards[name] for name, score in frame.scores.items() if score > _LEAST_FOR_ADVICE)
    return next((card for card in likely if is_situation(card) and card.lines("tip")), None if frame.topic else current)


def advise(draft: Draft) -> bool:
    frame, current = draft.frame, _at_hand(draft)
    leans = frame.shows("ask-how", "ask-should", "go-on", "another", "recommend", "why") and current is not None
    leans |= current is not None and current.kind in TROUBLING and frame.shows("ask-opinion", "ask-fact")
    asked = frame.shows("advice", "more-advice", "wording") or frame.seeks_advice or leans
    card = _advised(draft, current) if asked else None
    # Tips on a trouble that she has recognised are harmless; elsewhere a doubtful request gets none.
    if card is None or not (frame.is_harmless or (card.kind in TROUBLING and card.group != "general")):
        return False
    if card is not current:
        _enter(draft, card)
        if card.kind in TROUBLING and not (draft.parts or frame.corrects or frame.is_short):
            draft.say(card)
    draft.thread.turn, draft.thread.no_advice = draft.state.turns, False
    wording = frame.shows("wording") or draft.script.patterns.search("wording", frame.text)
    if not ((wording and draft.say(card, "words")) or _tip(draft, card)):
        return draft.say("advising", "none", again=True)
    if draft.has_room or wording:
        _tip(draft, card)
    return True


def _news_card(draft: Draft) -> Card | None:
    """The situation that the message shows, unless its tone belies that; failing that, the card of its tone."""
    frame = draft.frame
    belied = _are_contrary(frame.card.kind, frame.tone) or (frame.card.kind == "plain" and frame.tone != "plain")
    unfit = frame.card.kind not in TROUBLING and not frame.is_harmless
    # A long story has many ways to resemble a situation by chance, and its tone is the surer guide.
    chancy = frame.tone != "plain" and frame.score < 3 * SURE and len(frame.statements) > 1
    if is_situation(frame.card) and not (
        unfit or chancy or (belied and frame.score < (3 * SURE, 1)[frame.tone == "bad"])
    ):
        return frame.card
    plain_remark = frame.card.kind == "tell" and frame.topic and frame.score > (SURE if frame.tone == "bad" else -SURE)
    tells = frame.card.kind == "tell" or frame.card.kind in _NEWS or is_situation(frame.card)
    is_story = len(frame.statements) > 1 and not frame.is_short and frame.text.count(" ") > 9
    if not is_story and (not tells or plain_remark or frame.shows("like", "dislike") or " " not in frame.text):
        return None
    return draft.script.cards.get(_NEWS.get(frame.tone, ""))


def react_to_situation(draft: Draft) -> bool:
    frame, thread = draft.frame, draft.thread
    if is_detail(draft) and (frame.card.kind != "thread" or frame.shows("introduce")) and not draft.told:
        note_words(draft)
        thread.details = 0 if frame.card.name == thread.situation else thread.details + 1
        if stay(draft):
            return True
    card = _news_card(draft)
    if card is None or (card.kind not in TROUBLING and not frame.is_harmless):
        return False
    if not (draft.say(card) or draft.say(_NEWS.get(card.kind), again=True)):
        return False
    _enter(draft, card)
    draft.tone = card.kind
    at_length = len(frame.statements) > 1 and not frame.is_short
    if at_length and card.kind == frame.tone == "good" and card.group != "general":  # it gets more than one line
        draft.remark(_NEWS.get(card.kind))
    if not draft.ask(card, surely=card.kind != "plain"):
        draft.remark(card, "stay")
    return True
