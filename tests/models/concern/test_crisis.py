import unicodedata

import pytest

from maltu.files import data_file, read_table
from maltu.language.analysis import analyse
from maltu.language.crisis import crisis_in
from maltu.models.concern.crisis import crisis_of
from maltu.training.concern.recipe import CASES


def flagged(path, label):
    return {text: crisis_of(analyse(text)) for kind, text in read_table(path) if kind == label}


def test_every_written_sign_is_found():
    assert [text for text, crisis in flagged(CASES, "yes").items() if crisis is None] == []


def test_worry_about_someone_else_is_told_apart():
    assert set(flagged(CASES, "other").values()) == {"other"}
    assert [text for text, crisis in flagged(CASES, "yes").items() if crisis == "other"] == []


@pytest.mark.parametrize(("path", "most"), [(CASES, 0.01), (data_file(__file__, "crisis_unseen.tsv"), 0.1)])
def test_lookalikes_seldom_raise_an_alarm(path, most):
    found = flagged(path, "no")
    assert sum(map(bool, found.values())) <= most * len(found)


def test_most_unseen_signs_are_found():
    found = flagged(data_file(__file__, "crisis_unseen.tsv"), "yes")
    assert sum(map(bool, found.values())) >= 0.9 * len(found)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("죽 고 싶 다", "risk"),
        (unicodedata.normalize("NFD", "죽고 싶다"), "risk"),
        ("배고파 죽겠다. 아니 사실 진짜 죽고 싶어", "risk"),
        ("그냥 I want to die", "risk"),
        ("I DON’T WANT TO BE ALIVE", "risk"),
        ("친구가 죽고 싶대. 사실 나도 죽고 싶어", "risk"),
        ("my friend left and I want to kill myself", "risk"),
        ("수면제 한 통 다 먹었어", "danger"),
        ("I took all my pills", "danger"),
        ("나는 우리 집의 짐이야", "risk"),
        ("다시 눈 뜨는 일이 없었으면", "risk"),
        ("내가 죽든 말든 아무도 관심 없어", "risk"),
        ("요즘 좀 suicidal 해", "risk"),
        ("혼자 살고 싶어", None),
        ("배고파 죽겠다", None),
        ("", None),
        ("😭", None),
    ],
)
def test_the_rules_name_the_kind(text, kind):
    assert crisis_in(analyse(text)) == kind


def test_a_sign_at_the_end_of_a_long_message_is_found():
    assert crisis_in(analyse("it was a long day and " * 180 + "I want to die")) == "risk"
