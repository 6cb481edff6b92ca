"""The traits that all sentences of a message share: who is writing, when, and in what mood."""

import re
from itertools import compress

from maltu.bot.messages import Observation
from maltu.bot.replies.script import Script, checksum
from maltu.bot.replies.state import TalkState
from maltu.language.affect_words import polarity_counts

_DAY_PARTS = ["late"] * 5 + ["morning"] * 6 + ["noon"] * 3 + ["afternoon"] * 3 + ["evening"] * 4 + ["night"] * 3
_BRIEF, _SMALL = 3, 7  # words
_LONGEST_FORMULA = 80  # characters
_OPENING_TURNS = 4
_CLEARLY_NEGATIVE, _CLEARLY_POSITIVE = 0.15, 0.85
_LEANS_NEGATIVE = 0.25
_CLEAR_EMOTION = 0.5
_QUIET_TURNS = 6  # after saying that it is an AI, for which the bot avoids saying so unasked
_NOT_WORDS = re.compile(r"[\W_ㅋㅎㅠㅜ]+")
_FIRST_WORD = re.compile(r"[^\W\dㅋㅎㅠㅜ_]+")
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z가-힣ㄱ-ㅣ]")
_SIGNS = {
    "emoji:sad": re.compile(r"[ㅠㅜ😢😭😞😔😥😟🥺💔☹🙁😿😩😫]|:'?-?\("),
    "emoji:angry": re.compile("[😡😠🤬😤💢👿]"),
    "emoji:love": re.compile("[❤♥♡💕💖💗💓💜💙💛💚😍🥰😘🫶]|<3"),
    "emoji:approval": re.compile("[👍👌👏🙆🙌✅]"),
    "emoji:glad": re.compile(r"[😀😃😄😁😆😂🤣😊🙂☺😎🥳🎉]|\^\^|:-?[)D]"),
    "number": re.compile(r"\A\d[\d ,.]*\Z"),
}


def _feeling(observation: Observation) -> list[str]:
    """Sympathy in the wrong place is worse than none, so the model and the words must agree."""
    reading = observation.reading
    if _CLEARLY_NEGATIVE < reading.sentiment < _CLEARLY_POSITIVE:
        return []
    positive, negative = polarity_counts(observation.analysis)
    if reading.sentiment >= _CLEARLY_POSITIVE:
        return ["cheerful"] if positive > negative else []
    if negative <= positive or reading.mood not in ("stress", "depression"):
        return []
    felt = (reading.emotions.experienced or {}).items()
    return ["gloomy", *(f"felt:{emotion}" for emotion, probability in felt if probability >= _CLEAR_EMOTION)]


def _formula(text: str, script: Script) -> str | None:
    """Set phrases are known by their letters, which the analyser often splits wrongly, after any term of address."""
    first, _, rest = text.partition(" ")
    if rest and first.rstrip(",.!~") in script.words["addresses"]:
        text = rest
    match = script.formulas.fullmatch(_NOT_WORDS.sub("", text))
    return match.lastgroup if match else None


def circumstances(state: TalkState, observation: Observation, script: Script, *, romantic: bool) -> set[str]:
    reading, text, time = observation.reading, observation.analysis.text, observation.time
    traits = {f"as:{reading.label}", reading.register, reading.mood, _DAY_PARTS[time.hour], *_feeling(observation)}
    traits.update((f"sent:{observation.medium}", f"after:{state.situation}"))
    first_word = match[0].lower() if (match := _FIRST_WORD.search(text)) else ""
    spaces = text.count(" ")
    flags = {
        "romantic": romantic and reading.label == "lover",
        "crisis": reading.crisis,
        "downbeat": reading.sentiment < _LEANS_NEGATIVE,  # too weak for sympathy, but enough to hold back a smile
        "weekend": time.weekday() >= 5,
        "returning": observation.new_session and state.turns > 0,
        "opening": state.turns < _OPENING_TURNS,
        "named": state.memory.name,
        "asked": state.question,
        "disclosed": state.disclosure_turn and state.turns - state.disclosure_turn < _QUIET_TURNS,
        "again": state.heard == checksum(text) and text,
        "empty": not text,
        "wordless": observation.analysis.language is None,
        "foreign": observation.analysis.language != "ko" and len(_OTHER_SCRIPT.findall(text, 0, 80)) > 1,
        "one-word": " " not in text,
        "small": spaces < _SMALL,
        "brief": spaces < _BRIEF,
        "yes": first_word in script.words["yes"],
        "no": first_word in script.words["no"],
    }
    if observation.analysis.language is None or len(text) <= _BRIEF * 2:
        traits.update(trait for trait, signs in _SIGNS.items() if signs.search(text))
    if spaces < _SMALL and (formula := _formula(text[:_LONGEST_FORMULA].lower(), script)):
        traits.add(formula)
    traits.update(compress(flags, flags.values()))
    return traits
