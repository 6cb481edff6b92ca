"""Recommends a thing from a shelf, and follows the offer up."""

from collections.abc import Iterable

from maltu.bot.replies.cards import Card, mentioned, position_of
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.names import topic_names
from maltu.bot.replies.state import Offer
from maltu.bot.replies.understanding import OFFER_MOVES

OFFER_TURNS = 3  # for which "another" and the like mean the last offer

_MOST_OFFERED = 30
_AMONG_THE_BEST = 12  # a shelf starts with what most people like
_PASTIMES = ("hobby", "plant", "sport", "exercise", "game", "instrument", "cooking", "art", "drink")
_REFUSING = (
    "another",
    "refine",
    "recommend",
    "no",
    "dislike",
    "disagree",
    "more-advice",
    "unsure",
    "go-on",
    "too-dear",
)
_CURIOUS = ("ask-know", "ask-fact", "ask-other", "ask-detail", "ask-opinion", "never")
_EDIBLE = ("dish", "dessert", "drink")


def _shelf_named(draft: Draft, text: str) -> str | None:
    """The shelf whose own noun the text has; failing that, the one whose other word comes last."""
    found = [
        (name in shelf.cells("noun"), position + len(name), len(name), shelf.name)
        for shelf, _ in draft.script.shelves.values()
        for name in (*shelf.cells("noun"), *shelf.cells("names"))
        if name in text and (position := position_of(name, text)) >= 0
    ]
    return max(found)[-1] if found else None


def _shelf_at_hand(draft: Draft) -> str | None:
    """The shelf that goes with the topic or the situation."""
    topic = draft.frame.topic.card if draft.frame.topic else draft.script.subject(draft.thread.topic)
    names = {draft.script.kind_of(topic).name if topic else "", draft.thread.situation}
    return next((name for name, (shelf, _) in draft.script.shelves.items() if names & set(shelf.cells("for"))), None)


def _tags_in(text: str, card: Card, draft: Draft) -> list[str]:
    """A longer wording wins over one within it (안 매운, 매운), and a refused one is turned round (고기 말고)."""
    tags: list[str] = []
    for line in mentioned(card.lines("if"), text):
        if word := line.word_in(text):
            before, _, after = text.rpartition(word)
            patterns = draft.script.patterns
            refused = patterns.search("refused after", after) or patterns.search("refused before", before)
            own = line.text.split()
            tags += [f"-{own[0]}"] if refused and own[0][0] != "-" else own
            text = f"{before} {after}"
    return tags


def _updated(wanted: Iterable[str], newer: list[str]) -> list[str]:
    settled = {tag.lstrip("-") for tag in newer}
    return [*(tag for tag in wanted if tag.lstrip("-") not in settled), *newer]


def _name(thing: Card, shelf: Card) -> str:
    return f"‘{thing.name}’" if shelf.lines("titles") else thing.name


def _pick(draft: Draft, offer: Offer, newest: list[str]) -> tuple[Card | None, bool]:
    """The best thing that breaks no diet and no refusal, and whether it has all that was just asked for."""
    _, things = draft.script.shelves[offer.shelf]
    diet = _tags_in(" ".join(draft.memory.avoids), draft.script.cards["diets"], draft) if offer.shelf in _EDIBLE else []
    barred = {tag[1:] for tag in (*offer.wanted, *diet) if tag[0] == "-"}
    unwanted = [word.lower() for word in (*draft.memory.dislikes, *draft.memory.avoids) if len(word) > 1]
    fitting = [
        thing
        for thing in things
        if thing.name not in offer.things
        and barred.isdisjoint(thing.cells("tags"))
        and thing.name.lower() not in draft.frame.text
        and not any(word in f"{thing.name} {thing.cells('about')}".lower() for word in unwanted)
    ]
    if not fitting:
        return None, False
    urgent = {tag for tag in newest if tag[0] != "-"}

    def fit(thing: Card) -> tuple[int, int, bool]:
        tags = set(thing.cells("tags"))
        return (
            len(tags & urgent),
            len(tags.intersection(offer.wanted)),
            thing.lines("why")[0].code not in draft.state.said,
        )

    fits = list(map(fit, fitting))
    best = max(fits)
    finalists = [thing for thing, own in zip(fitting, fits, strict=True) if own == best][:_AMONG_THE_BEST]
    return draft.random.choice(finalists), best[0] > 0 or not urgent


def _offer(draft: Draft, offer: Offer, newest: list[str], key: str) -> bool:
    shelf, _ = draft.script.shelves[offer.shelf]
    offer.wanted, offer.turn = _updated(offer.wanted, newest), draft.state.turns
    thing, fits = _pick(draft, offer, newest)
    draft.thread.offer, draft.spoken = offer, "offering"
    if thing is None:
        offer.wanted = []
        return draft.say("offering", "none", again=True)
    offer.things = [*offer.things, thing.name][-_MOST_OFFERED:]
    if offer.shelf in _EDIBLE and draft.memory.avoids and key == "say":
        draft.say("offering", "diet")
    draft.say("offering", key if fits else "nearest", again=True, x=_name(thing, shelf))
    return draft.say(thing, "why", again=True)


def _last_thing(draft: Draft, offer: Offer) -> tuple[Card, str] | None:
    shelf, things = draft.script.shelves[offer.shelf]
    return next(((thing, _name(thing, shelf)) for thing in things if offer.things[-1:] == [thing.name]), None)


def follow_up_offer(draft: Draft) -> bool:
    frame, offer = draft.frame, draft.thread.offer
    if not (offer and frame.is_harmless and (last := _last_thing(draft, offer))):
        return False
    thing, name = last
    if frame.shows("what-called") or (frame.shows("recall") and draft.script.patterns.search("offered", frame.text)):
        return draft.say("offering", "called", again=True, x=name)
    if draft.state.turns - offer.turn > OFFER_TURNS or draft.thread.spoken != "offering":
        return False
    leans = frame.is_short or frame.goes_on or frame.corrects
    if not (leans or frame.shows(*OFFER_MOVES, "recommend") or "avoids" in draft.told):
        return False
    answered = _discuss(draft, thing, name) or _offer_again(draft, offer)
    if answered and draft.thread.offer:
        draft.thread.offer.turn, draft.spoken = draft.state.turns, "offering"
    return answered


def _discuss(draft: Draft, thing: Card, name: str) -> bool:
    frame = draft.frame
    praised = thing.name.lower() in frame.text and draft.observation.reading.sentiment > 0.6
    takes_it = praised and not (frame.asks or frame.tone == "bad" or frame.shows(*_REFUSING, "had-it", "did"))
    if frame.shows("ask-suitable"):
        draft.say(thing, "about", again=True)
        return draft.say("offering", "doubted", again=True)
    if frame.shows("why"):
        draft.say("offering", "reason", again=True, x=name)
    elif frame.shows("describe") or (frame.shows(*_CURIOUS)):
        if frame.topic and frame.topic.card.kind not in ("kind", "job") and frame.topic.name not in name:
            return False
        draft.say("offering", "described", again=True, x=name)
    else:
        return (takes_it or frame.shows("accept", "yes", "agree", "will-try")) and draft.say("accept", again=True)
    return draft.say(thing, "about", again=True)


def _offer_again(draft: Draft, offer: Offer) -> bool:
    frame, shelves = draft.frame, draft.script.shelves
    tags = _tags_in(draft.observation.analysis.text.lower(), shelves[offer.shelf][0], draft)
    named = _shelf_named(draft, frame.text) or offer.shelf
    is_own_noun = any(noun in frame.text for noun in shelves[named][0].cells("noun"))
    if named != offer.shelf and (frame.corrects or frame.shows("recommend") or (is_own_noun and not frame.asks)):
        return _offer(draft, Offer(named), _tags_in(frame.text, shelves[named][0], draft), "say")
    if frame.shows("had-it") or (frame.is_short and draft.script.patterns.search("had it", frame.text)):
        return _offer(draft, offer, [], "had")
    is_other_talk = frame.card.kind in ("self", "skill", "close", "chat") or (frame.shows("news") and frame.is_sure)
    is_other_talk |= frame.card.kind in ("ask", "query") and not frame.is_short
    if (tags or "avoids" in draft.told) and not is_other_talk and not frame.shows("ask-know", "ask-other"):
        return _offer(draft, offer, tags, "refined")
    return (frame.shows(*_REFUSING) or frame.corrects) and _offer(draft, offer, [], "another")


def recommend(draft: Draft) -> bool:
    frame, thread = draft.frame, draft.thread
    invited = thread.spoken in ("recommend", "refine", "another") and frame.is_short
    what_to_give = frame.shows("advice") and _shelf_named(draft, frame.text) == "gift"
    asked = frame.shows("recommend") or what_to_give or draft.script.patterns.search("recommend", frame.text)
    if not frame.is_harmless or not (asked or invited):
        return False
    wants_remedy = frame.situation and frame.situation.group == "health"
    name = _shelf_named(draft, frame.text) or (
        _shelf_at_hand(draft) if asked and frame.is_sure and not wants_remedy else None
    )
    if name is None:
        return False
    shelf, _ = draft.script.shelves[name]
    earlier = _tags_in(" ".join([thread.who, *thread.words]), shelf, draft) if name in ("gift", "outing") else []
    offer = Offer(name, earlier, thread.offer.things if thread.offer else [])
    interests = _tags_in(" ".join(thread.words[-2:]), shelf, draft) if earlier else []
    topics = (topic_names(draft.script.language).card(word) for word in reversed(thread.words))
    pastime = next((card for card in topics if card and card.kind in _PASTIMES), None)
    if name == "gift" and pastime:
        draft.say("offering", "interest", again=True, x=pastime.name)
    return _offer(draft, offer, _tags_in(draft.observation.analysis.text.lower(), shelf, draft) or interests, "say")
