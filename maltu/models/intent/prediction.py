"""The user register, and the multilayer perceptron that predicts the next act from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple, Self, get_args

import numpy as np
from numpy.typing import NDArray

from maltu.models.linear import Arrays, softmax

Skill = Literal["low", "medium", "high", "expert"]
SystemAct = Literal["unknown", "statement", "question"]  # unknown until the reply has been written

SKILLS: tuple[Skill, ...] = get_args(Skill)
SYSTEM_ACTS: tuple[SystemAct, ...] = get_args(SystemAct)
ABSENT, CONFIDENT, UNCONFIDENT = range(3)

_REMEMBERED_TURNS = 4
_POSITIONS = 3  # later turns are all alike
_HABIT_DECAY = 0.95
_TURNS_FOR_SKILL = (10, 50, 300)
_LAYERS = ("hidden.weights", "hidden.bias", "output.weights", "output.bias")


@dataclass(slots=True)
class UserRegister:
    """What the user has done lately in this session, and their profile over all sessions."""

    recent: list[tuple[str, int]] = field(default_factory=list)  # each act and its code, oldest first
    position: int = 0  # turns in this session
    experience: int = 0  # turns in all
    habits: dict[str, float] = field(default_factory=dict)  # a decaying count of each act

    def open_session(self) -> None:
        self.recent, self.position = [], 0

    def add(self, act: str, *, confident: bool) -> None:
        self.recent = [*self.recent[1 - _REMEMBERED_TURNS :], (act, CONFIDENT if confident else UNCONFIDENT)]
        self.position += 1
        self.experience += 1
        self.habits = {name: count * _HABIT_DECAY for name, count in self.habits.items()}
        self.habits[act] = self.habits.get(act, 0.0) + 1

    @property
    def skill(self) -> Skill:
        return SKILLS[sum(self.experience > turns for turns in _TURNS_FOR_SKILL)]

    @property
    def usual_act(self) -> str:
        return max(self.habits, key=self.habits.__getitem__, default="")


class Encoding(NamedTuple):
    """Lays out a register and a system act as one-hot columns, since the codes have no order."""

    acts: Sequence[str]
    system_acts: Sequence[str]

    @property
    def width(self) -> int:
        return 5 * len(self.acts) + _POSITIONS + len(self.system_acts)

    def columns(self, register: UserRegister, system_act: str) -> tuple[int, ...]:
        """Those that are 1: each filled slot, the last two acts, the usual act, the position and the system's act."""
        size, index = len(self.acts), self.acts.index
        columns = sorted((code - 1) * size + index(act) for act, code in dict(register.recent).items())
        columns += [block * size + index(act) for block, (act, _) in zip((2, 3), register.recent[::-1], strict=False)]
        if register.habits:
            columns.append(4 * size + index(register.usual_act))
        position = 5 * size + min(register.position, _POSITIONS - 1)
        return (*columns, position, 5 * size + _POSITIONS + self.system_acts.index(system_act))


class Predictor:
    def __init__(self, encoding: Encoding, layers: Sequence[NDArray[Any]]) -> None:
        self.encoding = encoding
        self._layers = [layer.astype(np.float32) for layer in layers]
        self._likeliest = lru_cache(maxsize=4096)(self._likeliest_act)

    def _scores(self, columns: tuple[int, ...]) -> list[float]:
        hidden_weights, hidden_bias, output_weights, output_bias = self._layers
        hidden = np.maximum(np.add.reduce(hidden_weights.take(columns, axis=0)) + hidden_bias, 0)
        scores: list[float] = (hidden.dot(output_weights) + output_bias).tolist()
        return scores

    def forward(self, columns: tuple[int, ...]) -> list[float]:
        """The probability of each act."""
        return softmax(self._scores(columns))

    def next_act(self, register: UserRegister, system_act: str) -> str:
        return self._likeliest(self.encoding.columns(register, system_act))

    def _likeliest_act(self, columns: tuple[int, ...]) -> str:
        scores = self._scores(columns)
        return self.encoding.acts[scores.index(max(scores))]

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return dict(zip(_LAYERS, self._layers, strict=True))

    @classmethod
    def from_arrays(cls, encoding: Encoding, arrays: Arrays) -> Self:
        return cls(encoding, [arrays[name] for name in _LAYERS])
