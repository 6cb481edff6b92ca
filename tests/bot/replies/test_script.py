import re

import pytest

from maltu.bot.replies.script import load_script
from maltu.bot.replies.wording import in_register, slots_of
from tests.bot.replies.chatting import situation_of

HONORIFIC = re.compile(r"(요|죠|니다|[습입합됩십겁닙]니까|십시오|시다)[.!?]$")


def all_lines(language):
    script = load_script(language)
    tables = [script.common, *script.follow_ups.values(), *(situation.lines for situation in script.situations)]
    tables += [table for topic in script.topics.values() for table in (topic.own, topic.shared)]
    return {line.text: line for table in tables for lines in table.values() for line in lines}.values()


@pytest.mark.parametrize(("language", "least"), [("ko", 160), ("en", 50)])
def test_each_example_shows_its_situation(language, least):
    situations = [situation for situation in load_script(language).situations if situation.examples]
    expected = {example: situation.name for situation in situations for example in situation.examples}
    assert {example: situation_of(example, language=language) for example in expected} == expected
    assert len(situations) >= least


@pytest.mark.parametrize("register", ["formal", "polite", "casual"])
def test_every_korean_sentence_is_in_the_register_and_keeps_its_slots(register):
    wrong = []
    for line in all_lines("ko"):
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
    known = {*script.common, *(name for topic in script.topics.values() for name in (*topic.own, *topic.shared))}
    assert {name for line in all_lines(language) for name in re.findall(r"<(\w+)\??>", line.text)} <= known


@pytest.mark.parametrize("language", ["ko", "en"])
def test_situations_have_distinct_names_and_the_last_always_applies(language):
    situations = load_script(language).situations
    assert len({situation.name for situation in situations}) == len(situations)
    assert situations[-1].condition.holds(set())
