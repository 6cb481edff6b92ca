"""Sums, percentages and splitting a bill, in digits or in words."""

import operator
import re
from fractions import Fraction
from functools import reduce

from maltu.bot.replies.cards import stands_whole
from maltu.bot.replies.draft import Draft

_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_HYPHEN = re.compile("(?<=[a-z])-(?=[a-z])")  # forty-two
_MOST_TOKENS = 60
_LARGEST = 10**30
_DECIMALS = 4
_GROUP = 1000  # a unit from here on closes what stands before it: 3만, two million

Token = Fraction | str  # a number, or an operator or a marker from the card


def _number(parts: list[Fraction], units_from: int) -> Fraction:
    """3만 5천 or two hundred and five, from the values of its words."""
    total = section = last = Fraction(0)
    for part in parts:
        if (
            part >= units_from
            and part in (10**power for power in range(1, 13))
            and (last or part != parts[0] or len(parts) > 1)
        ):
            if part >= _GROUP * (10 if units_from == 10 else 1):
                total, section = total + ((section + last) or 1) * part, Fraction(0)
            else:
                section += (last or 1) * part
            last = Fraction(0)
        else:
            last += part
    return total + section + last


def tokens_of(draft: Draft) -> list[Token]:
    analysis, script = draft.observation.analysis, draft.script
    text = _HYPHEN.sub(" ", analysis.text.lower())
    meanings = {word: line.text for line in script.cards["sums"].lines("if") for word in line.words}
    # 이, 사 and 만 are numbers only where the analyser takes them for one.
    numerals = {
        at for _, tag, start, end in analysis.morphemes if tag in ("NR", "MM", "SL") for at in range(start, end)
    }
    words = sorted(meanings, key=len, reverse=True)
    tokens: list[Token] = []
    parts: list[Fraction] = []
    position, was_digits = 0, False
    while position <= len(text) and len(tokens) + len(parts) < _MOST_TOKENS:
        digits = script.patterns.search("digits", text[position : position + 40])
        word = (
            digits[0]
            if digits
            else next((w for w in words if _stands_at(w, text, position)), text[position : position + 1])
        )
        meaning = (
            word.replace(",", "") if digits else meanings.get(word, "") if _stands_at(word, text, position) else ""
        )
        is_number = meaning[:1].isdigit() and bool(
            digits or position in numerals or (was_digits and int(meaning) >= 10 and text[position - 1] != " ")
        )
        if parts and (
            (digits and was_digits)
            or not (is_number or word == " " or (word == "and" and parts[-1] >= 100 and not was_digits))
        ):
            tokens.append(parts[0] if len(parts) == 1 else _number(parts, int(script.words("least_unit")[0])))
            parts = []
        if is_number:
            parts.append(Fraction(meaning))
        elif meaning and not meaning[0].isdigit() and meaning != "and":
            tokens.append(meaning)
        was_digits = bool(digits) or (was_digits and word == " ")
        position += len(word) or 1
    return tokens


def _stands_at(word: str, text: str, position: int) -> bool:
    return bool(word) and text.startswith(word, position) and stands_whole(word, text, position)


def _evaluated(tokens: list[Token], levels: tuple[str, ...] = ("+-", "*/")) -> Fraction:
    """Takes an infix expression off the front of the tokens."""
    if not levels:
        first = tokens.pop(0)
        if first == "-":
            return -_evaluated(tokens, ())
        if first != "(":
            return Fraction(first)
        value = _evaluated(tokens)
        del tokens[:1]
        return value
    value = _evaluated(tokens, levels[1:])
    while tokens and isinstance(tokens[0], str) and tokens[0] in levels[0]:
        value = _OPERATIONS[str(tokens.pop(0))](value, _evaluated(tokens, levels[1:]))
    return value


def _solve(tokens: list[Token], last: Fraction | None) -> tuple[str, Fraction] | None:
    """The key of the line that tells the result, and the result."""

    def taken_before(marker: str) -> Fraction | None:
        at = tokens.index(marker) if marker in tokens else 0
        return Fraction(tokens.pop(at - 1)) if at and isinstance(tokens[at - 1], Fraction) else None

    percent, people = taken_before("%"), taken_before("people")
    numbers = [token for token in tokens if isinstance(token, Fraction)]
    signs = [token for token in tokens if token in _OPERATIONS]
    if last is not None and len(numbers) == (0 if percent or people else len(signs)):
        numbers, tokens = [last, *numbers], [last, *tokens]
    if not numbers:
        return None
    if percent is not None or people is not None:
        amount = sum(numbers, Fraction(0))
        if percent is not None:
            share = amount * percent / 100
            if "off" in tokens or "-" in signs:
                amount -= share
            elif "+" in signs or people:
                amount += share
            else:
                amount = share
        return ("each", amount / people) if people is not None else ("say", amount)
    if "split" in tokens and len(numbers) == 2:
        return "each", max(numbers) / min(numbers)
    if len(signs) == 1 and len(numbers) > 1 and "(" not in tokens:  # wherever its one operator stands: 10에서 3 빼면
        return "say", reduce(_OPERATIONS[str(signs[0])], numbers[::-1] if "from" in tokens else numbers)
    if not signs or len(numbers) < 2:
        return None
    infix = [token for token in tokens if isinstance(token, Fraction) or token in (*_OPERATIONS, "(", ")")]
    if infix[-1] in _OPERATIONS:  # each operator follows its number: 5에 3 더하고 2 곱하면
        steps = zip(signs, numbers[1:], strict=True)
        return "say", reduce(lambda value, step: _OPERATIONS[str(step[0])](value, step[1]), steps, numbers[0])
    value = _evaluated(infix)
    return None if infix else ("say", value)


def _token(kept: str) -> Token:
    return Fraction(kept) if kept[0].isdigit() else kept


def _corrected(tokens: list[Token], numbers: list[Fraction]) -> list[Token]:
    """The last sum after "not 3, but 4". With one number, that takes the place of the sum's last."""
    places = [place for place, token in enumerate(tokens) if isinstance(token, Fraction)]
    if not (numbers and places):
        return []
    place = next((place for place in places if len(numbers) > 1 and tokens[place] == numbers[0]), places[-1])
    return [*tokens[:place], numbers[-1], *tokens[place + 1 :]]


def _written(value: Fraction, decimals: int) -> str:
    whole, fraction = divmod(round(abs(value) * 10**decimals), 10**decimals)
    return f"{'-' * (value < 0)}{whole:,}" + f".{fraction:0{decimals}}".rstrip("0").rstrip(".")


def calculate(draft: Draft) -> bool:
    frame, thread = draft.frame, draft.thread
    goes_on = thread.spoken == "calculate" and frame.is_short
    if not (
        frame.shows("calculate")
        or (frame.asks and frame.may_show("calculate"))
        or goes_on
        or draft.script.patterns.search("sum", frame.text)
    ):
        return False
    tokens = tokens_of(draft)
    if goes_on and frame.corrects and thread.sum:
        tokens = _corrected(list(map(_token, thread.sum)), [token for token in tokens if isinstance(token, Fraction)])
    given = list(map(str, tokens))
    try:
        solved = _solve(tokens, Fraction(thread.result) if thread.result else None)
    except ZeroDivisionError:
        return draft.say("sums", "by_zero", again=True)
    except (IndexError, ValueError):  # the tokens make no expression
        solved = None
    if solved is None or max(abs(solved[1].numerator), solved[1].denominator) > _LARGEST:
        return frame.shows("calculate") and draft.say("sums", "unclear", again=True)
    key, value = solved
    thread.sum, thread.result, draft.spoken = given, str(value), "calculate"
    money = next((name for name in ("won", "dollars") if name in tokens), "")
    decimals = {"won": 0, "dollars": 2}.get(money, 2 if key == "each" else _DECIMALS)
    written = draft.script.words(money or "number")[0].format(_written(value, decimals))
    exact = round(value, decimals) == value
    return draft.say("sums", key, again=True, x=written if exact else draft.script.words("roughly")[0].format(written))
