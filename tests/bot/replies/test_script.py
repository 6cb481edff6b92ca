import re
from collections import Counter

import pytest

from maltu.bot.replies.cards import SLOT
from maltu.bot.replies.preparing import spoken_lines
from maltu.bot.replies.script import load_script
from maltu.bot.replies.understanding import NEWS
from maltu.bot.replies.wording import in_register
from maltu.language.korean.hangul import coda
from maltu.models.frames import NO_SUBJECT, TONES
from maltu.models.frames.reader import shipped_model

LANGUAGES = ["ko", "en"]
VOICES = {"work", "friend", "family", "lover"}


def is_honorific(line):
    asks_formally = line.endswith("니까?") and coda(line[-4]) == "ㅂ"
    return asks_formally or bool(re.search(r"(요|죠|니다|십시오|시다)[.!?]$", line))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_model_knows_exactly_the_cards_that_a_message_can_show(language):
    cards = load_script(language).cards
    shown = {name for name, card in cards.items() if card.kind not in ("common", "pastime")}
    acts, subjects, _, _ = shipped_model(language).labels
    assert {*acts, *subjects} - {NO_SUBJECT} == shown - {"quiet", "ask-other", *NEWS.values()}


@pytest.mark.parametrize(("language", "topics", "advice"), [("ko", 1500, 150), ("en", 750, 75)])
def test_there_is_a_view_on_each_topic_and_advice_for_many_situations(language, topics, advice):
    script = load_script(language)
    assert len(script.topics) >= topics
    assert [
        card.name for card in script.topics.values() if not card.lines("view") or card.kind not in script.kinds
    ] == []
    assert sum(len(card.lines("tip")) >= 3 for card in script.cards.values()) >= advice


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_situation_is_met_in_each_voice(language):
    situations = [card for card in load_script(language).cards.values() if card.kind in (*TONES, "point", "query")]
    assert [c.name for c in situations if not {v for line in c.lines("say") for v in line.conditions} >= VOICES] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_whatever_a_shelf_can_be_asked_for_is_on_it(language):
    for shelf, things in load_script(language).shelves.values():
        tags = Counter(tag for thing in things for tag in thing.cells("tags"))
        assert [tag for row in shelf.cells("if") for tag in row.split() if tag[0] != "-" and not tags[tag]] == []
        assert all(thing.lines("why") and thing.lines("about") for thing in things)


def test_both_languages_have_the_lines_that_the_moves_name():
    korean, english = (
        {
            (card.name, key)
            for card in load_script(language).cards.values()
            if card.kind == "common"
            for key in card.rows
        }
        for language in LANGUAGES
    )
    assert korean ^ english == {("months", "if")}


@pytest.mark.parametrize("register", ["formal", "polite", "casual"])
def test_every_korean_line_ends_in_the_register_and_keeps_its_slots(register):
    script, wrong = load_script("ko"), []
    fixed = {*script.cards["wishing"].cells("casual"), *script.cards["wishing"].cells("polite")}
    for line in set(spoken_lines(script)) - fixed - set(script.cards["wishing"].cells("formal")):
        worded = in_register(line, register, "ko")
        assert set(SLOT.findall(worded)) <= set(SLOT.findall(line)), line
        if re.search(r"[가-힣]{2}[.!?]$", worded) and is_honorific(worded) == (register == "casual"):
            wrong.append(worded)
    assert [line for line in wrong if line not in ("딩동댕!",)] == []
