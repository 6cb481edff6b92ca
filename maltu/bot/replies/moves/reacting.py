"""Meets news in its tone, stays with a situation, advises, and talks about a topic."""

from maltu.bot.replies.cards import Card, mentioned
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.moves.leading import current_topic, lead
from maltu.bot.replies.names import Mention
from maltu.bot.replies.state import keep
from maltu.bot.replies.understanding import SURE, is_situation

NEWS = {"good": "good-news", "bad": "bad-news", "worry": "worrying-news"}

_MOST_WORDS = 8
_MOST_DETAILS = 2  # turns in a row that are taken to go on with a situation without any sign of it
_LEAST_FOR_ADVICE = -0.5
_PLAINLY_NEW = 0.6  # a score at which another situation takes over from a troubling one
_MODES = {"did": "did", "plan": "plan", "want": "plan"}


def _who(draft: Draft) -> str:
    who = draft.script.people.get(draft.thread.who)
    return who.cells("noun")[0] if who and who.lines("noun") else draft.thread.who


def _situation(draft: Draft) -> Card | None:
    return draft.script.cards.get(draft.thread.situation)


def _enter(draft: Draft, card: Card) -> None:
    thread, frame = draft.thread, draft.frame
    if thread.situation != card.name:
        thread.words, thread.no_advice, thread.details = [], False, 0
        thread.who = frame.who.name if frame.who else thread.who if _situation(draft) is None else ""
    thread.situation, thread.turn = card.name, draft.state.turns
    thread.topic = frame.topic.card.name if frame.topic else ""
    note_words(draft)


def note_words(draft: Draft) -> None:
    """Keep the words that will choose a tip or a recommendation, should one be asked for."""
    card, text = _situation(draft), draft.frame.text
    cues = [line.word_in(text) for line in mentioned(card.lines("if"), text)] if card else []
    for word in [*(topic.name.lower() for topic in draft.frame.topics[:2]), *cues]:
        keep(draft.thread.words, word, _MOST_WORDS)


def _tip(draft: Draft, card: Card, *, only_fitting: bool = False) -> bool:
    for text in draft.frame.text, " ".join(draft.thread.words):
        if line := draft.choose(mentioned(card.lines("if"), text), "in order"):
            draft.add(line)
            return True
    return not only_fitting and draft.say(card, "tip", "in order", who=_who(draft))


def is_detail(draft: Draft) -> bool:
    """Whether the message goes on with the situation at hand, and does not bring another."""
    frame, current = draft.frame, _situation(draft)
    if current is None or frame.asks or frame.card.kind in ("chat", "skill") or frame.shows("recommend"):
        return False
    if frame.card is current or frame.card.kind == "thread":
        return True
    troubling, patterns = current.kind in ("bad", "worry"), draft.script.patterns
    if patterns.search("new subject", frame.text) and not patterns.search("explaining", frame.text):
        return False
    if is_situation(frame.card):
        if current.group in ("feelings", "general") and frame.card.group != "feelings":
            return False  # the cause of a feeling is the better subject
        contrary = {current.kind, frame.card.kind} in ({"good", "bad"}, {"good", "worry"})
        if patterns.search("explaining", frame.text) and not contrary:
            return True
        return frame.score < (_PLAINLY_NEW if troubling and not contrary else SURE - 0.3 * contrary)
    if frame.tone == current.kind or (troubling and frame.tone in ("bad", "worry")):
        return True
    if current.kind == "plain" or frame.tone != "plain" or draft.thread.details >= _MOST_DETAILS + troubling:
        return current.kind == "plain" and frame.is_short and not frame.topic and draft.thread.asker == current.name
    changes_topic = frame.topic is not None and frame.topic.card.name != draft.thread.topic
    return not (changes_topic and frame.shows("like", "dislike", "habit", "want") and frame.score > -SURE)


def go_on(draft: Draft) -> None:
    """After the first words of a later turn: a question that is left, or else a tip."""
    card, thread = _situation(draft), draft.thread
    if not card:
        return
    thread.turn, draft.tone = draft.state.turns, card.kind
    advises = card.kind in ("bad", "worry") and not thread.no_advice and card.group != "general"
    if not (advises and _tip(draft, card, only_fitting=True)) and not draft.ask(card, who=_who(draft)):
        _ = draft.has_room and ((advises and _tip(draft, card)) or draft.say(card, "stay"))


def stay(draft: Draft) -> bool:
    """Meet a further detail in the situation's tone."""
    card, frame = _situation(draft), draft.frame
    if card is None or (card.kind == "good" and not frame.is_harmless):
        return False
    feeling = frame.card if frame.card.group == "feelings" and frame.card.kind != "plain" else None
    general = NEWS.get(card.kind)
    lines = [(feeling, "say"), (card, "stay"), (general, "stay"), (general, "say")]
    if card.kind == "bad" and card.name != general and draft.say(general, "stay"):
        draft.say(card, "stay", who=_who(draft))
    elif not any(draft.say(source, key, who=_who(draft)) for source, key in lines):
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
    likely = (draft.script.cards[name] for name, score in frame.scores.items() if score > _LEAST_FOR_ADVICE)
    return next((card for card in likely if is_situation(card) and card.lines("tip")), current)


def advise(draft: Draft) -> bool:
    frame, current = draft.frame, _situation(draft)
    asked = frame.shows("advice", "more-advice", "wording") or (frame.seeks_advice and frame.is_harmless)
    if not (asked or (current and frame.shows("ask-how", "ask-should", "go-on", "another", "recommend"))):
        return False
    if not (card := _advised(draft, current)):
        return False
    if card is not current:
        _enter(draft, card)
        if card.kind != "plain" and not frame.corrects and len(draft.frame.statements) + frame.asks > 1:
            draft.say(card, who=_who(draft))
    draft.thread.turn, draft.thread.no_advice = draft.state.turns, False
    wording = frame.shows("wording") or draft.script.patterns.search("wording", frame.text)
    if wording and draft.say(card, "words"):
        _tip(draft, card)
    elif not _tip(draft, card):
        draft.say("advising", "none", again=True)
    elif draft.has_room:
        _tip(draft, card)
    return True


def react_to_situation(draft: Draft) -> bool:
    frame = draft.frame
    if is_detail(draft) and frame.card.kind != "thread" and not draft.told:
        note_words(draft)
        draft.thread.details = 0 if frame.card.name == draft.thread.situation else draft.thread.details + 1
        if stay(draft):
            return True
    card: Card | None = frame.card if is_situation(frame.card) else None
    if (
        card
        and frame.score < SURE
        and {card.kind, frame.tone} in ({"good", "bad"}, {"good", "worry"}, {"plain", "bad"})
    ):
        card = None
    if card is None and frame.tone in NEWS and (frame.card.kind not in ("ask", "self", "skill", "thread", "chat")):
        plain_remark = frame.topic and frame.card.kind == "tell" and frame.score > SURE
        card = None if plain_remark or frame.shows("like", "dislike") else draft.script.cards[NEWS[frame.tone]]
    if card is None or (card.kind in ("good", "plain") and not frame.is_harmless):
        return False
    _enter(draft, card)
    if not draft.say(card, who=_who(draft)) and not (card.kind in NEWS and draft.say(NEWS[card.kind])):
        return False
    draft.tone = card.kind
    if not draft.ask(card, who=_who(draft), surely=card.kind != "plain"):
        _ = draft.has_room and draft.say(card, "stay")
    return True


def take_up(draft: Draft, topic: Mention) -> str:
    """Make it the subject. Gives the name for a slot, which a kind's general word is not."""
    thread = draft.thread
    if thread.topic != topic.card.name and draft.state.turns - thread.turn > 1:
        thread.words = []
    thread.situation, thread.topic, thread.turn = "", topic.card.name, draft.state.turns
    note_words(draft)
    return topic.name


def talk_topic(draft: Draft) -> bool:
    """Acknowledge what the user does with the topic, say something of it, and ask."""
    frame = draft.frame
    if not frame.topic or not frame.is_harmless:
        return False
    topic, is_new = frame.topic.card, frame.topic.card.name != draft.thread.topic
    name, kind = take_up(draft, frame.topic), draft.script.kind_of(frame.topic.card)
    thing = "" if name in kind.cells("names") else name
    move = frame.card if frame.card.kind == "tell" and frame.score > -SURE else None
    led = bool(draft.parts) or draft.say(move, "lead", x=name) or draft.say("listening", "lead", x=name)
    keys = ("view", "say") if is_new and frame.shows("like", "opinion", "remark-on-bot") else ("say", "view")
    own = topic is not kind and any(draft.say(topic, key) for key in keys)
    if not own and not draft.say(kind, x=thing) and not draft.say(kind, "view") and not led:
        draft.say("listening", again=True)
    mode = _MODES.get(move.name, "") if move else ""
    if move and frame.shows("dislike", "never", "propose"):
        draft.ask(move)
    else:
        # A reply that has nothing in the relationship's voice yet gets it from the kind's question.
        askers = (topic, kind, move) if led and not mode else (kind, topic, move)
        _ = any(draft.ask(card, mode, surely=not led, x=thing) for card in askers)
    return True


def carry_on(draft: Draft) -> bool:
    """For a message that was not understood, or that adds little: harmless whatever it meant."""
    frame = draft.frame
    is_sure = frame.card.kind in ("tell", "thread") and frame.is_harmless and frame.score > -SURE
    card = frame.card if is_sure and frame.card.lines("say") else draft.script.cards["listening"]
    if card.kind == "thread" and is_detail(draft) and frame.shows("yes", "agree", "sigh", "ack") and stay(draft):
        return True
    if not draft.parts:
        draft.say(card, again=True)
    if not frame.is_harmless:
        draft.ask("listening", surely=True)
    elif card.kind != "thread":
        _ = (card.name == "listening" and current_topic(draft)) or draft.ask(card) or draft.ask("listening")
    elif frame.shows("lead", "ack", "laugh", "agree", "unsure", "amazed", "yes", "no", "go-on"):
        _ = (not frame.shows("lead") and current_topic(draft)) or lead(draft)
    return True
