import re

import pytest

from maltu.bot.replies.restyled import korean_sentences
from maltu.bot.replies.script import load_script
from maltu.bot.replies.wording import RESTYLED, in_register, slots_of
from maltu.files import read_table
from tests.bot.replies.chatting import situation_of

HONORIFIC = re.compile(r"(요|죠|니다|[습입합됩십겁닙립깁납옵]니까|십시오|시다)[.!?]$")


@pytest.mark.parametrize(("language", "least"), [("ko", 160), ("en", 50)])
def test_each_example_shows_its_situation(language, least):
    situations = [situation for situation in load_script(language).situations if situation.examples]
    expected = {example: situation.name for situation in situations for example in situation.examples}
    assert {example: situation_of(example, language=language) for example in expected} == expected
    assert len(situations) >= least


@pytest.mark.parametrize("register", ["formal", "polite", "casual"])
def test_every_korean_sentence_is_in_the_register_and_keeps_its_slots(register):
    wrong = []
    for line in load_script("ko").all_lines():
        if line.condition and {"formal", "polite", "casual"} & line.condition.required:
            continue
        sentences = in_register(line.text, register, "ko")
        assert set(slots_of(" ".join(sentences))) == set(slots_of(line.text))
        worded = [sentence for sentence in sentences if re.search(r"[가-힣][.!?]$", sentence)]
        wrong += [sentence for sentence in worded if bool(HONORIFIC.search(sentence)) == (register == "casual")]
    assert wrong == []


@pytest.mark.parametrize("language", ["ko", "en"])
def test_every_pointer_leads_to_lines(language):
    script = load_script(language)
    known = {name for table in script.tables() for name in table}
    assert {name for line in script.all_lines() for name in re.findall(r"<(\w+)\??>", line.text)} <= known


@pytest.mark.parametrize("language", ["ko", "en"])
def test_situations_have_distinct_names_and_the_last_always_applies(language):
    situations = load_script(language).situations
    assert len({situation.name for situation in situations}) == len(situations)
    assert situations[-1].condition.holds(set())


def test_the_restyled_table_has_every_sentence():
    """After editing a Korean line, run `python -m maltu.bot.replies.restyled`."""
    assert [row[0] for row in read_table(RESTYLED)] == korean_sentences()
