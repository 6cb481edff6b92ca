"""Tells which regular expressions could match a text, without compiling any.

Each alternative of a pattern has needs: sets of letters or pairs, one of each of which is in any text that it matches.
`죽[고구]싶` needs 죽고 or 죽구, and 고싶 or 구싶. Pairs of syllables are rare enough to rule out nearly every pattern.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import count
from operator import add, or_
from typing import NamedTuple

_Letters = frozenset[str]

_TOKEN = re.compile(r"(\\.|\[(?:\\.|[^]])+\]|\((?:\?(?:<?[=!]|:))?|.)((?:[?*+]|\{[\d,]+\})\??)?")
_OPTIONAL = ("?", "*", "{0", "{,")
_LITERAL = re.compile(r"\w|\[[\w.,/]+\]")
_ANY = "any"  # stands for a character that cannot be named
_MOST_PAIRS = 150  # in a need; a larger one rules out too little for its size


class _Piece(NamedTuple):
    """What is known of every match of part of a pattern. The default matches the empty text alone."""

    first: _Letters = frozenset()
    last: _Letters = frozenset()
    needs: tuple[_Letters, ...] = ()
    optional: bool = True

    def then(self, other: "_Piece") -> "_Piece":
        needs = self.needs + other.needs
        if not (self.optional or other.optional or _ANY in self.last | other.first):
            pairs = frozenset(left + right for left in self.last for right in other.first)
            if len(pairs) <= _MOST_PAIRS:  # which says more than either letter alone
                needs = (*(need for need in needs if need not in (self.last, other.first)), pairs)
        return _Piece(
            self.first | other.first if self.optional else self.first,
            self.last | other.last if other.optional else other.last,
            needs,
            self.optional and other.optional,
        )


def _either(pieces: list[_Piece]) -> _Piece:
    """Whichever alternative matches, one of their first needs is met, one of their second, and so on."""
    firsts, lasts, needs, optional = zip(*pieces, strict=True)
    places = range(max(map(len, needs)) if all(needs) else 0)
    joined = tuple(reduce(or_, (each[min(place, len(each) - 1)] for each in needs)) for place in places)
    return _Piece(reduce(or_, firsts), reduce(or_, lasts), joined, any(optional))


def _group(tokens: Iterator[tuple[str, str]]) -> tuple[list[_Piece], str]:
    """The alternatives up to the end of a group, and the group's quantifier."""
    alternatives = [_Piece()]
    for atom, written in tokens:
        quantifier = written
        if atom == ")":
            return alternatives, quantifier
        if atom == "|":
            alternatives.append(_Piece())
            continue
        if atom[0] == "(":
            inner, quantifier = _group(tokens)
            piece = _either(inner) if atom in ("(", "(?:") else _Piece()
        elif _LITERAL.fullmatch(atom):
            letters = frozenset(atom.strip("[]"))
            piece = _Piece(letters, letters, (letters,), optional=False)
        else:
            piece = _Piece(frozenset({_ANY}), frozenset({_ANY}))
        if quantifier.startswith(_OPTIONAL):
            piece = _Piece(piece.first, piece.last)
        alternatives[-1] = alternatives[-1].then(piece)
    return alternatives, ""


def _alternatives(pattern: str) -> list[_Piece]:
    return _group(iter(_TOKEN.findall(pattern)))[0]


class Layout(NamedTuple):
    """Each need is a bit, and each alternative a run of bits with a spare one above it."""

    bits: dict[str, list[int]]  # the needs that a letter or a pair meets
    spares: list[int]
    rules: list[int]  # to which each run belongs


def lay_out(rules: Sequence[Sequence[str]]) -> Layout:
    """A rule is one or more patterns, all of which must match. This is slow, so the result is stored."""
    layout = Layout({}, [], [])
    bits = count()
    for rule, (first, *others) in enumerate(rules):
        shared = tuple(need for pattern in others for need in _either(_alternatives(pattern)).needs)
        for alternative in _alternatives(first):
            for need, bit in zip(dict.fromkeys(alternative.needs + shared), bits, strict=False):
                for letters in sorted(need):
                    layout.bits.setdefault(letters, []).append(bit)
            layout.spares.append(next(bits))
            layout.rules.append(rule)
    return layout


def _mask(bits: list[int]) -> int:
    mask = 0
    for bit in bits:
        mask |= 1 << bit
    return mask


class Sieve:
    def __init__(self, layout: Layout) -> None:
        self._known = frozenset(layout.bits)
        self._met_by = cache(lambda letters: _mask(layout.bits[letters]))
        self._spares = _mask(layout.spares)
        self._feet = self._spares << 1 | 1
        self._rule_at = dict(zip(layout.spares, layout.rules, strict=True))

    def passed(self, text: str) -> list[int]:
        """The numbers of the rules that could match, in order."""
        letters = list(text)
        letters += list(map(add, letters, letters[1:]))
        met = reduce(or_, map(self._met_by, self._known.intersection(letters)), 0)
        # One added at the foot of a run carries into its spare bit only when all its needs are met.
        carried = (met + self._feet) & self._spares
        if not carried:
            return []
        rules = set()
        while carried:
            spare = carried.bit_length() - 1
            rules.add(self._rule_at[spare])
            carried ^= 1 << spare
        return sorted(rules)
