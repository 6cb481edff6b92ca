"""Syllables, last sounds, and the particles that depend on them."""

import re

CODAS = ("", *"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ")
VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
# Kiwi writes a bare final consonant as a conjoining letter; tables and callers type the ordinary one.
TYPED_CODAS = {0x11A7 + index: letter for index, letter in enumerate(CODAS) if letter}

_FIRST = ord("가")
_NIEUN, _RIEUL, _IEUNG = 2, 5, 11  # among the onsets
_DIGIT_CODAS = dict(zip("0123456789", ("ㅇ", "ㄹ", "", "ㅁ", "", "", "ㄱ", "ㄹ", "ㄹ", ""), strict=True))
_LETTER_CODAS = {"l": "ㄹ", "r": "ㄹ", "m": "ㅁ", "n": "ㄴ"}
_UNIT_CODAS = {"g": "ㅁ", "kg": "ㅁ", "mg": "ㅁ", "m": "", "km": "", "cm": "", "mm": "", "l": "", "ml": ""}
# Each group is one way for an English word to end in a consonant when Koreans say it: apple, game, book, chat.
_ENGLISH_END = re.compile(r"(?:(le?)|(me?)|(ne?)|(ng)|(ck|ook)|(pp|oup)|(?<![aeiou])[aeiou](?:([ck])|([pb])|(t)))$")
_ENGLISH_CODAS = "ㄹㅁㄴㅇㄱㅂㄱㅂㅅ"
_ASIDE = re.compile(r"(?<=\w) ?\([^()]*\)$")
_LAST_SPOKEN = re.compile(r"(?:[가-힣%℃]|(?P<number>\d ?)?(?P<latin>[A-Za-z]+)|[0-9])(?=[^가-힣A-Za-z0-9%℃]*$)")
_LONGEST_WORD = 60

_AFTER_VOWEL = {"이": "가", "은": "는", "을": "를", "과": "와", "아": "야", "이에요": "예요", "이오": "요"}
_AFTER_CONSONANT = {short: full for full, short in _AFTER_VOWEL.items()} | {"로": "으로", "랑": "이랑"}
_SUBJECTS = {"나": "내가", "저": "제가", "너": "네가", "누구": "누가"}


def is_syllable(character: str) -> bool:
    return "가" <= character <= "힣"


def coda(syllable: str) -> str:
    """The final consonant of a syllable; empty when it has none."""
    return CODAS[(ord(syllable) - _FIRST) % 28] if "가" <= syllable <= "힣" else ""


def vowel(syllable: str) -> str:
    return VOWELS[(ord(syllable) - _FIRST) // 28 % 21] if "가" <= syllable <= "힣" else ""


def with_coda(word: str, letter: str) -> str:
    """The word with the final consonant of its last syllable replaced, or removed by an empty `letter`."""
    code = ord(word[-1])
    return word[:-1] + chr(code - (code - _FIRST) % 28 + CODAS.index(letter))


def with_vowel(word: str, letter: str) -> str:
    """The word with the vowel of its last syllable replaced."""
    return word[:-1] + chr(ord(word[-1]) + 28 * (VOWELS.index(letter) - VOWELS.index(vowel(word[-1]))))


def at_word_start(syllable: str) -> str:
    """The initial-sound rule: 력 is 역 at the start of a word, and 라 is 나."""
    onset = (ord(syllable) - _FIRST) // 588 if is_syllable(syllable) else -1
    if onset not in (_NIEUN, _RIEUL):
        return syllable
    return chr(ord(syllable) + 588 * ((_IEUNG if vowel(syllable) in "ㅑㅕㅖㅛㅠㅣ" else _NIEUN) - onset))


def last_sound(word: str) -> str:
    """The final consonant of the word as it is read aloud: ㅁ for 3, ㄹ for URL, none for 2 or 사과(3개입)."""
    if is_syllable(word[-1:]):
        return coda(word[-1])
    match = _LAST_SPOKEN.search(_ASIDE.sub("", word[-_LONGEST_WORD:]))
    if not match:
        return ""
    if not (latin := match["latin"]):
        return _DIGIT_CODAS.get(match[0]) or coda(match[0])
    lower = latin.lower()
    if match["number"] and lower in _UNIT_CODAS and latin != "G":
        return _UNIT_CODAS[lower]
    if len(latin) == 1 or (latin.isupper() and len(latin) <= 4) or not set(lower) & set("aeiouy"):
        return _LETTER_CODAS.get(lower[-1], "")
    ending = _ENGLISH_END.search(lower)
    return _ENGLISH_CODAS[ending.lastindex - 1] if ending and ending.lastindex else ""


def particle_after(word: str, particle: str) -> str:
    """The shape that a particle or a form of the copula takes after the word."""
    particle = _AFTER_CONSONANT.get(particle, particle)
    sound = last_sound(word)
    if particle.startswith("으"):
        return particle[1:] if sound in ("", "ㄹ") else particle
    if sound:
        return particle
    if particle in _AFTER_VOWEL:
        return _AFTER_VOWEL[particle]
    if particle.startswith(("이었", "이어")):
        return with_vowel(particle[1], "ㅕ") + particle[2:]
    return particle.removeprefix("이")


def with_particle(word: str, particle: str) -> str:
    """The word and a particle or the copula, named by its shape after a consonant: 이, 은, 으로, 이랑, 이에요, 이야."""
    shape = particle_after(word, particle)
    return _SUBJECTS[word] if shape == "가" and word in _SUBJECTS else word + shape
