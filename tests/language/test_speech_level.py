import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maltu.files import data_file, read_table
from maltu.language.analysis import analyse
from maltu.language.speech_level import speech_level
from maltu.language.wishes import register_wish

LEVELS = read_table(data_file(__file__, "level_cases.tsv"))[1:]
WISHES = read_table(data_file(__file__, "wishes.tsv"))
ANSWERS = ("formal", "polite", "casual", "none")


@pytest.mark.parametrize("level", ANSWERS)
def test_speech_level(level):
    assert [text for text, right in LEVELS if right == level and speech_level(analyse(text)) != level] == []


@pytest.mark.parametrize("wish", ANSWERS)
def test_wishes(wish):
    assert [text for text, right in WISHES if right == wish and (register_wish(analyse(text)) or "none") != wish] == []


def test_decomposed_hangul_is_read():
    analysis = analyse(unicodedata.normalize("NFD", "반말하지 마세요"))
    assert (speech_level(analysis), register_wish(analysis)) == ("polite", "polite")


def test_the_last_wish_in_a_message_counts():
    assert register_wish(analyse("말 놔. 아니다, 존댓말로 해 줘.")) == "polite"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sampled_from([text for text, _ in LEVELS + WISHES if '"' not in text]))
def test_quoted_speech_shows_no_level_and_no_wish(text):
    analysis = analyse(f"“{text}”")
    assert register_wish(analysis) is None
    assert analysis.language != "ko" or speech_level(analysis) == "none"
