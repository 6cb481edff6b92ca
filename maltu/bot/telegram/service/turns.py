"""A chat's waiting updates, cut into turns."""

from collections.abc import Iterable
from typing import NamedTuple

from maltu.bot.store.inbox import Waiting
from maltu.bot.telegram.arrivals import Arrival

_SHORT = 60
_BURST_GAP_SECONDS = 5
_LONGEST_BURST = 10


class Item(NamedTuple):
    row: Waiting
    arrival: Arrival


Turn = list[Item]


def _is_short(arrival: Arrival) -> bool:
    return arrival.kind == "message" and not arrival.edited and len(arrival.text) <= _SHORT


def is_open(turn: Turn) -> bool:
    """Whether another message could still join it."""
    return len(turn) < _LONGEST_BURST and _is_short(turn[-1].arrival)


def _continues(turn: Turn, arrival: Arrival) -> bool:
    last = turn[-1].arrival
    return (
        is_open(turn)
        and _is_short(arrival)
        and (arrival.user, arrival.topic) == (last.user, last.topic)
        and arrival.date - last.date <= _BURST_GAP_SECONDS
    )


def cut_into_turns(items: Iterable[Item], *, bursts: bool) -> list[Turn]:
    turns: list[Turn] = []
    for item in items:
        if bursts and turns and _continues(turns[-1], item.arrival):
            turns[-1].append(item)
        else:
            turns.append([item])
    return turns
