"""Overlapping exports of one chat, even from two phones that name its speakers differently, count once."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime
from itertools import islice

from maltu.exports.chats import Export, Message

# Two exports of a chat overlap from where the later one starts, so its first messages are enough to look for.
_PROBES = 30
_LEAST_SHARED = 3  # fewer may be one greeting sent to everybody
_LEAST_SHARE = 0.6


def _key(message: Message) -> tuple[datetime, str]:
    return message.time.replace(second=0), message.text  # only macOS has seconds


def _opening(export: Export) -> list[Message]:
    return list(islice((message for message in export.messages if message.text), _PROBES))


def _renaming(earlier: Export, seen: dict[tuple[datetime, str], str], later: Export) -> dict[str, str] | None:
    """The earlier export's name for each of the later one's speakers, or None if they are different chats."""
    last = _key(earlier.messages[-1])[0]
    probes = [message for message in _opening(later) if _key(message)[0] <= last]
    shared = [message for message in probes if _key(message) in seen]
    if not shared or len(shared) < _LEAST_SHARE * len(probes):
        return None
    own, theirs = earlier.speakers, later.speakers
    # One person can send the same few lines to two others, so a speaker who is in just one must be seen in both.
    if set(own) != set(theirs) and (
        len(shared) < _LEAST_SHARED or len({m.sender for m in shared}) < min(2, len(theirs))
    ):
        return None
    votes = Counter((message.sender, seen[_key(message)]) for message in shared)
    return {name: name for name in theirs} | dict(pair for pair, _ in reversed(votes.most_common()))


def _absorb(earlier: Export, later: Export, renaming: dict[str, str]) -> None:
    last = _key(earlier.messages[-1])[0]
    in_last_minute = Counter(_key(message) for message in earlier.messages if message.time >= last)
    for message in later.messages:
        if message.time >= last:
            in_last_minute[_key(message)] -= 1
            if in_last_minute[_key(message)] < 0:
                earlier.messages.append(message._replace(sender=renaming[message.sender]))
    earlier.copies[later.name] = renaming
    earlier.group |= later.group


def merged(exports: Iterable[Export]) -> list[Export]:
    ordered = sorted((export for export in exports if export.messages), key=lambda export: _key(export.messages[0])[0])
    wanted = {message.text for export in ordered for message in _opening(export)}
    chats: list[Export] = []
    seen: defaultdict[int, dict[tuple[datetime, str], str]] = defaultdict(dict)  # by position among the chats
    holders: defaultdict[tuple[datetime, str], set[int]] = defaultdict(set)
    for export in ordered:
        number, start = len(chats), 0
        for candidate in sorted({found for message in _opening(export) for found in holders[_key(message)]}):
            if renaming := _renaming(chats[candidate], seen[candidate], export):
                number, start = candidate, len(chats[candidate].messages)
                _absorb(chats[number], export, renaming)
                break
        else:
            chats.append(export)
        for message in islice(chats[number].messages, start, None):
            if message.text in wanted:
                seen[number][_key(message)] = message.sender
                holders[_key(message)].add(number)
    return sorted(chats, key=lambda chat: chat.name)
