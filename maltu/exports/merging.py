"""Exports of one chat give their union, even from two devices that name its speakers differently."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from itertools import groupby

from msgspec.structs import replace

from maltu.exports.chats import Export, Message

_LEAST_SHARED = 3  # fewer may be one greeting sent to everybody
_LEAST_SHARE = 0.6
_COMPARED = 200  # characters; Android cuts some messages at 500

Minutes = dict[datetime, list[Message]]


def _minute(message: Message) -> datetime:
    return message.time.replace(second=0) if message.time.second else message.time  # only macOS has seconds


def _wording(message: Message) -> str:
    """What two devices agree on. Only some mark the sticker that words came with."""
    return message.text.removeprefix("이모티콘 ")[:_COMPARED] or f"\0{message.kind}"


def _united(own: list[Message], theirs: list[Message]) -> list[Message]:
    """One minute of two exports. A message that only the second has stays before the next one that both have."""
    places = defaultdict(list)
    for place, message in reversed(list(enumerate(own))):
        places[message.sender, _wording(message)].append(place)
    slots, waiting = [[message] for message in own], list[Message]()
    for message in theirs:
        if same := places[message.sender, _wording(message)]:
            place = same.pop()
            slots[place] = [*waiting, max(own[place], message, key=lambda copy: len(copy.text))]
            waiting = []
        else:
            waiting.append(message)
    return [message for slot in slots for message in slot] + waiting


class _Timeline:
    """A chat by day and minute, so that taking in another export costs only as much as that export."""

    def __init__(self, export: Export) -> None:
        self.export = export
        self.speakers = set(export.speakers)
        self.days: dict[date, Minutes] = {}
        for minute, messages in groupby(export.messages, _minute):
            self.days.setdefault(minute.date(), {}).setdefault(minute, []).extend(messages)

    def renaming(self, other: "_Timeline") -> dict[str, str] | None:
        """This chat's name for each of the other's speakers, or None if they are different chats."""
        votes, shared, expected = Counter[tuple[str, str]](), 0, 0
        for day in other.days.keys() & self.days.keys():
            own, theirs = self.days[day], other.days[day]
            # Either may lack any stretch, so they are compared only where both were recording.
            first, last = max(min(own), min(theirs)), min(max(own), max(theirs))
            expected += min(
                sum(bool(m.text) for minute in side if first <= minute <= last for m in side[minute])
                for side in (own, theirs)
            )
            for minute in own.keys() & theirs.keys():
                senders = defaultdict(list)
                for message in reversed(own[minute]):
                    senders[_wording(message)].append(message.sender)
                for message in theirs[minute]:
                    if message.text and (same := senders[_wording(message)]):
                        votes[message.sender, same.pop()] += 1
                        shared += 1
        if not shared or shared < _LEAST_SHARE * expected:
            return None
        # One person can send the same few lines to two others, so a speaker who is in just one must be seen in both.
        if self.speakers != other.speakers and (
            shared < _LEAST_SHARED or len({name for name, _ in votes}) < min(2, len(other.speakers))
        ):
            return None
        return {name: name for name in other.export.speakers} | dict(sorted(votes, key=lambda p: (votes[p], p)))

    def absorb(self, other: "_Timeline", renaming: dict[str, str]) -> None:
        for day, minutes in other.days.items():
            own = self.days.setdefault(day, {})
            for minute, messages in minutes.items():
                renamed = [replace(m, sender=renaming.get(m.sender, m.sender)) for m in messages]
                if own.setdefault(minute, renamed) != renamed:
                    own[minute] = _united(own[minute], renamed)
        self.speakers |= set(renaming.values())
        for file, names in other.export.copies.items():
            self.export.copies[file] = {old: renaming.get(new, new) for old, new in names.items()}
        self.export.copies[other.export.name] = renaming
        self.export.group |= other.export.group
        self.export.unread += other.export.unread

    def finished(self) -> Export:
        if self.export.copies:
            days = (self.days[day] for day in sorted(self.days))
            self.export.messages = [m for minutes in days for minute in sorted(minutes) for m in minutes[minute]]
        return self.export


def merged(exports: Iterable[Export]) -> list[Export]:
    """Each chat once, under the names of its export that starts first."""
    ordered = sorted((export for export in exports if export.messages), key=lambda export: _minute(export.messages[0]))
    chats: dict[int, _Timeline] = {}
    taken_into: dict[int, int] = {}
    holders: dict[int, tuple[int, ...]] = {}  # the chats that have a message, by its hash
    for number, export in enumerate(ordered):
        marks = {hash((_minute(message), _wording(message))) for message in export.messages if message.text}
        candidates = {found for mark in marks & holders.keys() for found in holders[mark]}
        chats[number] = _Timeline(export)
        for candidate in sorted(candidates):
            while candidate in taken_into:
                candidate = taken_into[candidate]
            first, second = sorted((candidate, number))  # one export can join two that do not touch
            if first != second and (renaming := chats[first].renaming(chats[second])):
                chats[first].absorb(chats.pop(second), renaming)
                number = taken_into[second] = first
        alone = (number,)
        for mark in marks:
            if number not in (known := holders.setdefault(mark, alone)):
                holders[mark] = (*known, number)
    return sorted((chat.finished() for chat in chats.values()), key=lambda chat: chat.name)
