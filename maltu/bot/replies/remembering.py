"""Notes what users say of themselves and of those around them."""

from datetime import date

from maltu.bot.replies.cards import mentioned
from maltu.bot.replies.days import day_in, month_and_day
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.names import people_names, topic_names
from maltu.bot.replies.state import Event, keep

MOST_TASTES = 12
MOST_PEOPLE = 20
MOST_EVENTS = 10
EVENT_DAYS = 14  # for which an event is kept after its day


def _found(draft: Draft, kind: str, text: str) -> str | None:
    """The word that a pattern picks out, if it is fit to be said again."""
    match = draft.script.patterns.search(kind, text)
    word = match and match["word"]
    return word if word and word.lower() not in draft.script.words("hollow") else None


def _file(entries: dict[str, str], whose: str, value: str) -> None:
    entries.pop(whose, None)
    entries[whose] = value
    if len(entries) > MOST_PEOPLE:
        del entries[next(iter(entries))]


def _is_name(draft: Draft, word: str | None) -> bool:
    language = draft.script.language
    return bool(word) and not people_names(language).card(word or "") and word not in draft.script.words("hollow")


def _is_reaction(draft: Draft) -> bool:
    """As 응 and 몰라 are, which would pass for a bare name."""
    return draft.frame.card.kind == "thread" and not draft.frame.shows("introduce")


def _own_name(draft: Draft, text: str) -> str | None:
    frame, thread = draft.frame, draft.thread
    if name := _found(draft, "name", text):
        return name
    if thread.spoken == "name" and frame.is_short:  # "typo, it's …"
        return _found(draft, "corrected name", text)
    if (thread.asker == "bot-name" or (thread.asker == "names" and not thread.who)) and not _is_reaction(draft):
        return None if frame.topics else _found(draft, "bare name", text)
    # Otherwise a word is a name only where the analyser takes it for one.
    name = _found(draft, "introduction", text) or ""
    proper = any(
        tag in ("NNP", "SL") and name.lower().startswith(form)
        for form, tag, _, _ in draft.observation.analysis.morphemes
    )
    introduces = frame.shows("introduce", "greeting", "first-time") or draft.state.turns < 3
    return name if proper and introduces and not topic_names(draft.script.language).card(name) else None


def _others_names(draft: Draft, text: str) -> dict[str, str]:
    script, thread, names = draft.script, draft.thread, {}
    rest = text
    while match := script.patterns.search("their name", rest):
        card = people_names(script.language).card(match.groupdict().get("whose") or "")
        implied = "" if "whose" in match.groupdict() else draft.frame.whose or thread.who
        whose = card.name if card else implied
        # "동생은 간호사야" has the shape too, so without the word "name" only a pet is taken to be named.
        if whose and ("loose" not in match.groupdict() or (card and card.kind == "pet")):
            names[whose] = match["word"]
        rest = rest[match.end("word") :]
    if not names and thread.asker == "names" and thread.who and draft.frame.card.kind != "thread":
        names[thread.who] = _found(draft, "bare name", text) or ""
    return {whose: name for whose, name in names.items() if _is_name(draft, name)}


def _note_names(draft: Draft, text: str) -> None:
    if (name := _own_name(draft, text)) and _is_name(draft, name):
        draft.memory.name, draft.spoken = name[0].upper() + name[1:], "name"
        draft.slots["name"] = draft.addressed(draft.memory.name)
        draft.told.append("name")
        return
    for whose, name in _others_names(draft, text).items():
        draft.slots["name"] = name[0].upper() + name[1:]
        _file(draft.memory.names, whose, draft.slots["name"])
        draft.frame.who = draft.script.people.get(whose)
        draft.told.append("their_name")


def _note_self(draft: Draft, text: str) -> None:
    frame, memory, script = draft.frame, draft.memory, draft.script
    if script.patterns.search("birthday", frame.text) or draft.thread.asker == "bot-birthday":
        named = (
            day_in(frame.text, draft.written_on, script) if script.patterns.search("exact day", frame.text) else None
        )
        if day := month_and_day(frame.text, script) or (named and f"{named:%m-%d}"):
            _file(memory.birthdays, frame.whose, day)
            draft.told.append("birthday")
    if frame.who and frame.who.kind == "pet":
        if script.patterns.search("no pet", frame.text):
            memory.pet = "" if memory.pet == frame.who.name else memory.pet
        elif script.patterns.search("own pet", frame.text):
            memory.pet = frame.who.name
            draft.told += ["pet"] * (frame.who.name not in memory.names and frame.card.kind in ("tell", "thread"))
    if age := _found(draft, "age", text):
        memory.age = int(age)
        draft.told.append("age")
    if frame.who:
        return
    job = _found(draft, "job", text)
    if not job and (role := _found(draft, "role", text)):
        card = topic_names(script.language).card(role)
        job = role if card and card.kind == "job" else None
    for kind, value in [("job", job), *((kind, _found(draft, kind, text)) for kind in ("home", "hometown"))]:
        if value:
            setattr(memory, kind, value)
            draft.told.append(kind)
    if script.patterns.search("diet", frame.text):
        for line in mentioned(script.cards["diets"].lines("if"), frame.text):
            keep(memory.avoids, line.word_in(frame.text), MOST_TASTES)
            draft.told.append("avoids")


def _note_taste(draft: Draft, text: str) -> None:
    frame, memory, script = draft.frame, draft.memory, draft.script
    if script.patterns.search("not own taste", text) or (frame.who and frame.who.kind != "pet"):
        return
    for kind, gains, loses in ("dislike", memory.dislikes, memory.likes), ("like", memory.likes, memory.dislikes):
        if match := script.patterns.search(kind, text):
            # A word outside the tables is kept only from a message that plainly tells a taste.
            named = _found(draft, kind, text) if frame.shows(kind) else None
            near = [topic for topic in frame.topics if topic.card.kind != "kind" or not named or topic.name in named]
            thing = next((topic.name for topic in near if topic.name.lower() in match[0].lower()), None)
            if thing := thing or (near[0].name if near and frame.shows(kind) else named):
                keep(gains, thing, MOST_TASTES)
                loses[:] = [other for other in loses if other != thing]
                draft.told.append(kind)
            return


def _note_event(draft: Draft) -> None:
    frame, script, today = draft.frame, draft.script, draft.written_on
    situation = frame.situation if frame.situation and frame.situation.lines("noun") else None
    day = None if script.patterns.search("past", frame.text) else day_in(frame.text, today, script)
    ahead = day is not None and (day > today or (day == today and bool(script.patterns.search("soon", frame.text))))
    occasion = mentioned(script.cards["occasions"].lines("if"), frame.text) if ahead else []
    if occasion:
        what = occasion[0].text
    elif frame.topic and (ahead or frame.shows("plan", "did")) and frame.topic.card.kind not in ("people", "idea"):
        what, ahead = frame.topic.name, ahead or frame.shows("plan")
    elif (
        situation
        and situation.name != draft.thread.situation
        and (ahead or situation.kind != "plain")
        and situation.group != "feelings"
    ):
        what = situation.cells("noun")[0]
        what += (
            f" ({frame.topic.name})"
            if frame.topic and frame.topic.card.kind != "people" and frame.topic.name not in what
            else ""
        )
    else:
        return
    when = (day if ahead and day else today).isoformat()
    event = Event(what, when, today.isoformat(), ahead, situation.name if situation else "")
    event.who = frame.whose
    others = [other for other in draft.memory.events if other.what != what]
    draft.memory.events = [*others, event][-MOST_EVENTS:]


def remember(draft: Draft) -> None:
    """Update the memory from the message, and list in `draft.told` what it added."""
    frame, memory = draft.frame, draft.memory
    if draft.observation.new_session:
        memory.events = [e for e in memory.events if (draft.today - date.fromisoformat(e.day)).days <= EVENT_DAYS]
    if not frame.is_harmless or frame.shows("recall") or frame.card.kind == "skill":
        return
    told = " ".join(frame.statements)
    if told:
        _note_names(draft, told)
        _note_self(draft, told)
        _note_taste(draft, told)
        if not draft.told:
            _note_event(draft)
