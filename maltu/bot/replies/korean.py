"""Reads a Korean message as sentences: who each is about, what it is about, and in what mode it is said."""

import re
from functools import partial

from maltu.bot.replies.korean_clause import ASKING_WORDS, read_clause
from maltu.bot.replies.korean_echo import reword
from maltu.bot.replies.korean_nouns import focus, read_nouns
from maltu.bot.replies.script import Script
from maltu.bot.replies.sentence import MOST_SENTENCES, Sentence
from maltu.language.types import Analysis, Morpheme

_MARKS = frozenset({"SF", "SW", "SO", "SE", "W_EMOJI"})
# Without a full stop, Kiwi often takes a final ending for a connective one.
_OFTEN_FINAL = frozenset({"어", "지", "네", "구나", "는구나", "어요", "야", "거든", "잖아", "더라", "더라고"})
_FINAL_BEFORE_A_COMMA = _OFTEN_FINAL | {"안녕"}
_CONTINUES = frozenset({"VX", "JKQ", "ETM", "JX", "Z_CODA", "SP", "JKO", "JKS", "VCP"})
_CONTENT = frozenset({"NNG", "NNP", "SL", "VV", "VA", "XR", "VV-I", "VA-I", "VV-R", "VA-R"})

_WORD_TRAITS = {
    **dict.fromkeys(("나", "저", "내", "제"), "me"),
    **dict.fromkeys(("너", "니", "네", "당신", "너네", "너희", "넌", "그쪽"), "you"),
    **ASKING_WORDS,
    "같이": "together",
    "함께": "together",
}
_TRAIT_TAGS = frozenset({"NP", "MM", "MAG", "VA-I", "VV", "XR", "NR", "IC", "NNG"})
_WH = frozenset({"what", "which", "amount", "how", "where", "who", "when", "why"})
_INDEFINITE = frozenset({"든", "든지", "ᆫ가", "라도", "도", "ᆫ지", "보다"})  # 어디든, 뭔가
_A_WHILE = [["얼마", word] for word in ("전", "후", "뒤", "안", "못", "되", "남")]
_ASKING_ENDINGS = frozenset(
    {
        "니",
        "냐",
        "나요",
        "ᆫ가요",
        "은가요",
        "는가",
        "ᆸ니까",
        "습니까",
        "ᆯ까",
        "을까",
        "ᆯ까요",
        "을까요",
        "으니",
        "느냐",
        "려나",
        "으려나",
    }
)
_WH_ENDINGS = frozenset(
    {"어", "야", "어요", "예요", "에요", "세요", "으세요", "지", "죠", "ᆯ래", "을래", "ᆫ데", "는데", "ᆷ", "음"}
)
# Nobody honours themselves, and none of these can be a command.
_HONOURS_THE_LISTENER = re.compile(
    r"(?:(?:좋아하|싫어하|가능하|괜찮으|있으|없으|바쁘|잘 ?드|잘 ?계|\b아)세"
    r"|(?:식사 ?하|드|주무|지내|보|들으)셨어)요\W*$"
)
# Things that only the listener can know.
_ASKS_AFTER_THE_LISTENER = re.compile(
    r"(?:너[는도]?|넌) (?:\S+ ){0,2}(?:먹었어|잤어|잠[은도] 자|기억해|기억나|알아|힘들어|바빠|졸려|배고파|피곤해)요?\W*"
)
_COURTESIES = frozenset({"죄송", "미안", "감사", "고맙", "반갑"})  # 늦어 죄송합니다 is one sentence
_MUSING_ENDINGS = frozenset({"는데", "ᆫ데", "은데", "는데요", "ᆫ데요", "은데요", "잖아", "거든"})
_LONGEST_UNMARKED_QUESTION = 5  # words
_QUOTES_THE_BOT = re.compile(r"[너니네]가 (?:\S+ )?(?:말|얘기|이야기|추천|알려|\S*(?:다는|던) )|[너니네] (?:말|덕)")
_MY_FAVOURITE = re.compile(r"좋아하는 (?:[^나\s]\S{0,4}[은는]|건) \S")
_EVERY_SO_OFTEN = re.compile(r"몇 ?\S+에 한 ?번")
_WONDERS_ALOUD = re.compile(r"[뭔건는은]지\?")
_DELIGHTS = frozenset({"맛있", "귀엽", "예쁘", "이쁘", "멋있", "멋지", "재밌", "재미있", "행복하", "기쁘"})
_SPOILS_DELIGHT = frozenset({"negated", "want", "hope", "trailing", "supposing", "conceding", "must", "hearsay"})
_TEARS = re.compile("[ㅠㅜ😢😭]")
_LAUGH = re.compile(r"[ㅋㅎ😂🤣]|\^\^")


def _is_final(morphemes: list[Morpheme], position: int) -> bool:
    """Whether a sentence ends before `position`, where no mark says so."""
    before, (form, tag, start, _) = morphemes[position - 1], morphemes[position]
    if before.end >= start or tag in _CONTINUES:
        return False
    if before.tag == "EF" or before.form == "요":
        return before.tag[0] in "EJ" and form not in ("하", "생각", "고민", "싶")
    if before.tag != "EC" or before.form not in _OFTEN_FINAL or form in ("못", "않", "말", "하"):
        return False
    if form in _COURTESIES and morphemes[position - 2].tag != "EP":
        return False
    return tag[:2] not in ("VV", "VX") or morphemes[position - 2].form in ("좋아하", "싶", "같", "이", "었")


def _spans(morphemes: list[Morpheme]) -> list[tuple[int, int]]:
    spans, start, marked, has_words, before = [], 0, False, False, ""
    for position, (_, tag, _, _) in enumerate(morphemes):
        follows_ending, before = before in "EJ", tag[0]
        if tag in _MARKS:
            marked = has_words and (tag != "SW" or marked or morphemes[position - 1].tag[0] in "EIJ")
            continue
        if tag == "SP" and position and morphemes[position - 1].form in _FINAL_BEFORE_A_COMMA:
            marked = True
            continue
        if marked or (has_words and follows_ending and _is_final(morphemes, position)):
            spans.append((start, position))
            start = position
        marked, has_words = False, True
    return [*spans, (start, len(morphemes))]


def _word_traits(analysis: Analysis, start: int, end: int) -> set[str]:
    traits: set[str] = set()
    forms = analysis.forms
    if _WORD_TRAITS.keys().isdisjoint(forms[start:end]):
        return traits
    for position in range(start, end):
        if (trait := _WORD_TRAITS.get(forms[position])) and (tag := analysis.morphemes[position].tag) in _TRAIT_TAGS:
            following = forms[position + 1 : position + 3]
            if trait in _WH:
                vague = not _INDEFINITE.isdisjoint(following) or forms[position : position + 2] in _A_WHILE
                if not vague and (tag != "IC" or position + 2 >= end or forms[end - 1] == "?"):
                    traits.update((trait, "wh"))
            elif (trait == "together" or tag == "NP") and following != ["도", "그래"]:
                if following[:1] in (["랑"], ["와"], ["하고"], ["한테"], ["에게"], ["보다"], ["처럼"]):
                    trait = f"with_{trait}"
                traits.add(trait)
    return traits


def _is_question(text: str, traits: set[str], ending: str) -> bool:
    if "안녕하" in text:
        return False
    if ending in _ASKING_ENDINGS or (
        "wh" in traits and text.count(" ") < 3 and text.endswith(("뭐야", "뭐게", "뭐지"))
    ):
        return True
    if {"realising", "quality", "you"} <= traits and traits.isdisjoint(("wh", "supposing", "like")):
        return False  # 너 똑똑하구나?
    if "?" in text or ("wh" in traits and ending == "길래"):
        # 맛있겠는걸? 한 세 번 정도?
        musing = ending in _MUSING_ENDINGS or "걸?" in text or "껄?" in text or (not ending and text.count(" ") > 2)
        return not (musing and traits.isdisjoint(("wh", "you")))
    if ending.endswith("요") and traits.isdisjoint(("me", "subject")) and _HONOURS_THE_LISTENER.search(text):
        return True
    if "you" in traits and _ASKS_AFTER_THE_LISTENER.fullmatch(text):
        return True
    if ("offering" in traits and "you" in traits and "me" not in traits) or (ending == "나" and "must" in traits):
        return True
    if {"which", "past", "subject"} <= traits:  # 어떤 사람이 길을 물었어
        return False
    if (
        "wh" in traits
        and (ending in _WH_ENDINGS or "favour" in traits)
        and traits.isdisjoint(("me", "unsure", "seems", "guess"))
    ):
        return (
            "you" in traits
            or "favour" in traits
            or (text.count(" ") < _LONGEST_UNMARKED_QUESTION and not text.endswith((".", "!")))
        ) and ("you" in traits or not _EVERY_SO_OFTEN.search(text))
    asks_about = not traits.isdisjoint(("like", "ever", "can")) or {"try", "past"} <= traits
    return "you" in traits and "me" not in traits and ending in ("어", "어요") and asks_about


def _sentence(analysis: Analysis, start: int, end: int, script: Script) -> Sentence:
    morphemes = analysis.morphemes
    text = analysis.text[morphemes[start].start : morphemes[end - 1].end]
    traits = _word_traits(analysis, start, end)
    sentence = Sentence(start, end, text, traits, main_clause=start)
    clause = read_clause(analysis, start, end, traits)
    if clause:
        sentence.main_clause, sentence.predicate, sentence.verb = clause.start, clause.core, clause.stem
        sentence.reword = partial(reword, analysis, clause, traits, script.words["fillers"])
    else:
        traits.add("fragment")
    hollow = script.words["hollow"]
    for form, tag, _, _ in morphemes[start:end]:
        if tag in _CONTENT and form not in hollow:
            read_nouns(analysis, sentence, clause, script)
            break
    else:
        traits.add("hollow")
    sentence.focus = partial(focus, analysis, start, sentence.main_clause, end, script)
    if _is_question(text, traits, clause.ending if clause else ""):
        traits.add("question")
    else:
        traits -= _WH | {"wh"}
    if "you" in traits and "question" not in traits and _QUOTES_THE_BOT.search(text):
        traits.discard("you")
    names_it = not traits.isdisjoint(("fragment", "copula")) and traits.isdisjoint(("question", "negated"))
    if names_it and _MY_FAVOURITE.search(text):
        traits.update(("like", "direct"))
    presumes = not traits.isdisjoint(("realising", "inferring")) or (
        "like" in traits and not traits.isdisjoint(("supposing", "noticing"))
    )
    has_subject = bool(sentence.who) if {"like", "action"} <= traits else "subject" in traits
    if presumes and "me" not in traits and not has_subject and not traits.isdisjoint(("like", "action")):
        traits.add("you")  # 낚시를 좋아하는구나 is said of the listener
    if "껄" in text:  # 일껄, which the analyser often misreads
        traits.add("guessing")
    if _TEARS.search(text):
        if sentence.verb not in _DELIGHTS or not traits.isdisjoint(_SPOILS_DELIGHT):  # 너무 귀여워 ㅠㅠ is glad
            traits.add("tears")
    elif _LAUGH.search(text):
        traits.add("laugh")
    return sentence


def sentences(analysis: Analysis, script: Script) -> list[Sentence]:
    read = [_sentence(analysis, start, end, script) for start, end in _spans(analysis.morphemes)[-MOST_SENTENCES:]]
    if len(read) > 1 and {"hollow", "tears"} <= read[-1].traits:  # 태웠지 뭐야 ㅠㅠ
        read[-2].traits.add("tears")
    if len(read) > 1 and "question" in (before := read[-2]).traits:
        last = read[-1]
        if "question" in last.traits:
            if not last.thing and not last.who and last.traits.isdisjoint(("you", "me")):
                last.who = before.who  # 동생은 이사했어? 잘 지내?
        elif "you" not in before.traits and "hollow" not in last.traits and _WONDERS_ALOUD.search(before.text):
            before.traits -= _WH | {"wh", "question"}
    return read
