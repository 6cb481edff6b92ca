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
    *("blunt_question", "order", "proposal", "promise", "noun_ending", "old_ending", "soft_ending"),
)
TOPICS = (
    *("swearing", "affection", "home", "business", "duty", "courtesy", "small_talk", "leisure", "care"),
    *("talks_down", "obeys", "romance", "kin_talk", "old_times", "banter", "strangers"),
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


def cues_of(analysis: Analysis, level: SpeechLevel, addresses: list[Address]) -> set[str]:
    """The names from CUES that this message shows."""
    cues = {str(match.lastgroup) for match in _STYLE.finditer(analysis.text)}
    if analysis.language is None:
        return cues
    cues.update([hit[0] for hit in lexicon("cues", analysis.language).find(analysis)])
    cues.update([f"{use}_{kind}" for use, kind, _ in addresses])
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
