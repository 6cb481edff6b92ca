"""Maltu's own evidence in one message: address, pronouns, endings, topics and chat style."""

import re

from maltu.features.address import KINDS, Address, lexicon
from maltu.language.types import Analysis, SpeechLevel

ADDRESS = (
    *(f"{use}_{kind}" for use in ("calls", "names", "mentions") for kind in KINDS),
    *("name_plain", "name_polite"),
)
GRAMMAR = (
    *("formal", "polite", "casual", "you_plain", "you_spouse", "you_elder", "humble_self", "we", "hey"),
    *("blunt_question", "order", "proposal", "promise", "noun_ending", "old_ending", "soft_ending", "elder_ending"),
)
TOPICS = (
    *("swearing", "affection", "home", "business", "duty", "courtesy", "small_talk", "leisure", "care"),
    *("talks_down", "obeys", "romance", "kin_talk", "old_times", "banter", "strangers"),
    *("service", "task", "scolding", "office", "apology", "tastes", "about_bot", "third_person", "fond", "misses"),
    *("our_kin", "tender"),
)
STYLE = ("english", "laughter", "tears", "hearts", "initials", "question", "full_stop")
CUES = ADDRESS + GRAMMAR + TOPICS + STYLE

_STYLE = re.compile(
    r"(?=[ㄱ-ㅣ?♥♡❤<l\U0001f300-\U0001faff]|haha)"  # most positions fail here, before the alternatives are tried
    r"(?:(?P<laughter>[ㅋㅎ]+|\b(?:lol|lmao|haha)|[😂🤣])|(?P<tears>[ㅠㅜ]+|[😭😢])|(?P<hearts>[♥♡❤💕💖💗💓💞😘😍🥰]|<3)"
    r"|(?P<initials>[ㄱ-ㅊㅌㅍ]{2,})|(?P<question>\?))"
)
_NAME_TAGS = ("NNP", "SL")
_AFTER_A_NAME = {"아": "name_plain", "야": "name_plain", "씨": "name_polite", "님": "name_polite"}
# Korean leaves the object out, so 사랑해 and 보고 싶어 are for the listener unless something else is in sight.
_FOR_THE_LISTENER = frozenset({"fond", "misses"})
_SOMEONE_ELSE = frozenset({"third_person", "names_family", *(f"mentions_{kind}" for kind in KINDS if kind != "lover")})
# Romance is `tender` beside "you" or "we" (너 때문에 설레), unless it is curiosity (너도 질투해?).
_CURIOUS = frozenset({"question", "about_bot"})
_OF_THE_TWO = frozenset({"you_plain", "you_spouse", "we"})
_PARTNER = "your_partner"  # in 나 네 여자친구잖아, the girlfriend is no third person
_OBJECT_TAGS = ("NNG", "NNP", "NNB", "SL")
_SKIPPED_TAGS = ("MAG", "JKS", "JKO", "JX", "XSN")
_NO_OBJECTS = frozenset(
    {"얼굴", "목소리", "자기", "오빠", "누나", "여보", "애기", "공주", "레나", "모닝", "굿나잇", "진심"}
    | {"오늘", "지금", "내일", "종일", "하루", "매일", "평생", "오늘따라", "진짜", "완전", "정말", "번", "만큼"}
)


def _has_object(analysis: Analysis, start: int) -> bool:
    """Whether the verb at `start` follows a thing (바다가 보고 싶어) or helps another verb (가 보고 싶어)."""
    if analysis.language != "ko" or analysis.morphemes[start].tag == "NP":
        return False
    if analysis.morphemes[start].tag == "VX":
        return start > 0 and analysis.forms[start - 1] == "어"
    for form, tag, _, _ in reversed(analysis.morphemes[:start]):
        if not tag.startswith(_SKIPPED_TAGS):
            return (tag in _OBJECT_TAGS and form not in _NO_OBJECTS) or form in ("뭐", "무엇", "어디", "누구", "그거")
    return False


def cues_of(analysis: Analysis, level: SpeechLevel, addresses: list[Address]) -> set[str]:
    """The names from CUES that this message shows."""
    cues = {str(match.lastgroup) for match in _STYLE.finditer(analysis.text)}
    if analysis.language is None:
        return cues
    hits = lexicon("cues", analysis.language).find(analysis)
    cues.update([cue for cue, start, _ in hits if cue not in _FOR_THE_LISTENER or not _has_object(analysis, start)])
    if _PARTNER in cues:
        cues = cues - {_PARTNER, "third_person"} | {"fond"}
    cues.update([f"{use}_{kind}" for use, kind, _ in addresses])
    if not _SOMEONE_ELSE.isdisjoint(cues):
        cues -= _FOR_THE_LISTENER
    elif "romance" in cues and not _OF_THE_TWO.isdisjoint(cues) and _CURIOUS.isdisjoint(cues):
        cues.add("tender")
    if level != "none":
        cues.add(level)
    if analysis.text.endswith("."):
        cues.add("full_stop")
    if analysis.language == "en":
        cues.add("english")
    elif not _AFTER_A_NAME.keys().isdisjoint(analysis.forms):
        for name, following in zip(analysis.morphemes, analysis.forms[1:], strict=False):
            if name.tag in _NAME_TAGS and following in _AFTER_A_NAME:
                cues.add(_AFTER_A_NAME[following])
    return cues
