import unicodedata

import pytest

from maltu.language.affect_words import PLUTCHIK, all_feelings, feelings, plutchik_counts, polarity_counts, valence
from maltu.language.analysis import analyse
from maltu.models.reading import EMOTIONS


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("너무 행복해요", ["joy"]),
        (unicodedata.normalize("NFD", "속상해"), ["disappointment"]),
        ("개빡치네", ["anger"]),
        ("기분이 진짜 좋아", ["joy"]),
        ("기분이 별로 안 좋아", ["joyless"]),
        ("조금도 즐겁지 않았어", ["joyless"]),
        ("걱정이 하나도 안 돼", ["eased"]),
        ("마음이 안 놓여", ["unease"]),
        ("화가 안 풀려", ["anger"]),
        ("ㅠㅠㅠㅠ ㅜㅜ", ["tears"]),
        ("너무 기뻐 ㅠㅠ", ["joy"]),
        ("😡😠", ["anger"]),
        ("공포 영화 추천해 줘", ["praise"]),
        ("쓰레기 버리고 올게", []),
        ("I'm not happy :(", ["joyless", "sorrow"]),
        ("I can't wait", ["thrill"]),
        ("sick of this", ["irritation"]),
        ("good morning", []),
        ("see note:(a) at 3:00", []),
        ("", []),
    ],
)
def test_feelings_are_read_with_negation_and_the_longest_match(text, names):
    assert [feeling.name for feeling in feelings(analyse(text))] == names


def test_counts_follow_the_words():
    analysis = analyse("I was scared and angry, but now I am glad")
    assert polarity_counts(analysis) == (1, 2)
    assert valence(analysis) == -1
    assert plutchik_counts(analysis) == {"fear": 1, "anger": 1, "joy": 1}


def test_the_list_covers_both_sets_of_emotions_and_no_others():
    assert {feeling.emotion for feeling in all_feelings()} == {*EMOTIONS, None}
    assert {emotion for feeling in all_feelings() for emotion in feeling.plutchik} == set(PLUTCHIK)
