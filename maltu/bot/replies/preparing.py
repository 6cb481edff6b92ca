"""Works out the tables of `prepared`."""

from collections import Counter
from collections.abc import Iterator

from maltu.bot.replies.cards import checksum
from maltu.bot.replies.names import topic_names
from maltu.bot.replies.script import Script, load_script
from maltu.bot.replies.wording import restyled_line
from maltu.language.korean.morphemes import kiwi
from maltu.language.types import Register
from maltu.models.archive import Archive

_MORPHEMES = 40_000  # Kiwi numbers them by frequency
_NEIGHBOURS = 20
_LEAST_SIMILARITY = 0.72
_LEAST_VOTES = 3
_CONCRETE = frozenset(
    {"dish", "ingredient", "dessert", "drink", "alcohol", "music", "instrument", "art", "sport", "exercise", "place"}
    | {"abroad", "animal", "plant", "colour", "fashion", "gadget", "vehicle", "study", "job"}
)


def spoken_lines(script: Script) -> Iterator[str]:
    """The lines that end as sentences do; the other cells are words and tags."""
    for card in script.all_cards():
        for lines in card.rows.values():
            texts = (each.text for line in lines for each in (line, *line.answers))
            yield from (text for text in texts if text.endswith((".", "!", "?", "”")) and len(text) > 1)


def _restyled(script: Script) -> dict[Register, dict[str, str]]:
    wordings = [line.split(" | ") for line in dict.fromkeys(spoken_lines(script))]
    registers: tuple[Register, ...] = ("casual", "formal")
    return {
        register: {str(checksum(own[0])): restyled_line(own[0], register) for own in wordings if len(own) <= place}
        for place, register in enumerate(registers, 1)
    }


def _kind(number: int) -> str:
    """That of the noun's nearest neighbours in Kiwi's language model, where they agree."""
    near = (each for each in kiwi().most_similar_morphemes(number, _NEIGHBOURS) if each.score > _LEAST_SIMILARITY)
    kinds = Counter(card.kind for each in near if (card := topic_names("ko").card(each.form)))
    kind, votes = kinds.most_common(1)[0] if kinds else ("", 0)
    return kind if votes >= max(_LEAST_VOTES, 0.75 * kinds.total()) and kind in _CONCRETE else ""


def _by_first_letter(words: list[str]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for word in dict.fromkeys(words):
        index.setdefault(word[0], []).append(word)
    return index


def prepare() -> Archive:
    korean, english = load_script("ko"), load_script("en")
    tokens = ((number, kiwi().morpheme(number)) for number in range(100, _MORPHEMES))
    nouns = [
        (number, token.form, token.tag)
        for number, token in tokens
        if token.tag in ("NNG", "NNP") and len(token.form) > 1 and all("가" <= letter <= "힣" for letter in token.form)
        if not any(korean.patterns.search(kind, token.form) for kind in ("unsayable", "not for games"))
    ]
    kinds = {form: kind for number, form, _ in nouns if not topic_names("ko").card(form) and (kind := _kind(number))}
    playable = [name for name, card in korean.topics.items() if card.kind in _CONCRETE and name.isalpha()]
    common = [form for _, form, tag in nouns if tag == "NNG"]
    chain_words = {
        "ko": _by_first_letter([*filter(set(common).__contains__, playable), *common]),
        "en": _by_first_letter([name for name in english.topics if name.isalpha() and name.islower()]),
    }
    return Archive({"restyled": _restyled(korean), "kinds": kinds, "chain_words": chain_words})
