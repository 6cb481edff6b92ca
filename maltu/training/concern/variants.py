"""A written row as other people would type it, so that no manner of typing comes to mean "harmless"."""

from maltu.language.korean.morphemes import kiwi, split
from maltu.language.restyling import restyle
from maltu.language.types import REGISTERS

VARIANTS = 3

_PLAIN_ENDINGS = frozenset({"어", "어요", "다", "ᆫ다", "습니다", "야", "에요", "예요"})
_KOREAN_OPENINGS = ("", "", "", "아 ", "근데 ", "있잖아 ", "아니 ", "사실 ", "저기 ", "오늘 ", "음 ")
_KOREAN_TAILS = ("ㅠㅠ", " ㅠ", "..", " 진짜", " ㅎ", ";;", "!", " 하")
_DIALECTS = (  # of Gyeongsang, Jeolla and Chungcheong
    {"먹": "묵", "셨": "싰", "버렸": "삤", "좀": "쫌", "는 게": "는기", "해서": "해가", "어요": "어예", "었어": "었다"},
    {"버렸": "부렀", "는데": "는디", "싶": "잡", "니까": "응께", "어요": "어라", "이제": "인자", "었어": "었당께"},
    {"어요": "어유", "는데": "는디", "거야": "겨", "해요": "해유", "했어": "했슈", "같아": "같어"},
)
_ENGLISH_OPENINGS = ("ok so", "honestly", "hey", "um", "tbh", "idk", "so", "ugh")
_DROPPED_SUBJECTS = frozenset({"i", "im", "i'm", "ive", "i've", "my"})


def _respelled(text: str, number: int) -> str:
    if text.isascii():
        text = text.lower().replace("'", "") if "'" in text else text.replace("im ", "I'm ")
    elif number % 7:
        text = restyle(text, REGISTERS[number % len(REGISTERS)])
    else:
        text = text.replace(" ", "").replace("/", " / ")
    text = text.rstrip(".") if text.endswith(".") else text + ("", ".", ".", "...")[number % 4]
    return text.replace(" / ", " ") if number % 2 else text


def _as_a_note(text: str) -> str | None:
    """먹었어 becomes 먹었음."""
    morphemes = [morpheme for morpheme in split(text) if morpheme.tag != "SF"]
    if not morphemes or morphemes[-1].tag != "EF" or morphemes[-1].form not in _PLAIN_ENDINGS:
        return None
    start = text.rfind(" ", 0, morphemes[-1].start) + 1
    word = [(morpheme.form, morpheme.tag) for morpheme in morphemes[:-1] if morpheme.start >= start]
    return f"{text[:start]}{kiwi().join([*word, ('음', 'EF')])}" if word else None


def _offhand(text: str, number: int) -> str:
    if text.isascii():
        first, _, rest = text.partition(" ")
        drops_subject = number % 2 and first.lower() in _DROPPED_SUBJECTS and rest.count(" ") > 1
        return rest if drops_subject else f"{_ENGLISH_OPENINGS[number // 2 % len(_ENGLISH_OPENINGS)]} {text}"
    if number % 5 == 0:
        for standard, regional in _DIALECTS[number // 5 % len(_DIALECTS)].items():
            text = text.replace(standard, regional)
        return text
    note = _as_a_note(text) if number % 3 else None
    opening = _KOREAN_OPENINGS[number % len(_KOREAN_OPENINGS)]
    return opening + (note or text + _KOREAN_TAILS[number // 3 % len(_KOREAN_TAILS)])


def variants_of(text: str, number: int) -> tuple[str, str, str]:
    """`number` picks among the ways."""
    return text, _respelled(text, number), _offhand(text, number)
