import unicodedata
from datetime import datetime
from zlib import crc32

import pytest

from maltu.features import FEATURE_VERSION
from maltu.features.context import context_features
from maltu.features.grams import hashed_grams
from maltu.features.message import COUNTED, message_features
from maltu.language.analysis import analyse, analyse_many


def features(text, **options):
    return dict(zip(COUNTED, message_features(analyse(text), **options).counts, strict=True))


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("엄마 나 오늘 늦어", "calls_family"),
        ("밥 먹었어, 엄마?", "calls_family"),
        ("우리 딸 어디야", "calls_family"),
        ("엄마가 빨리 오래", "names_family"),
        ("엄마 기분이 별로야", "names_family"),
        ("딸 졸업 날짜를 까먹었어", "names_family"),
        ("엄마 내일 학교가 쉬어", "calls_family"),
        ("여보 세탁기가 고장 났어", "calls_family"),
        ("아빠 자?", "calls_family"),
        ("여보야", "calls_family"),
        ("팀장님 회의가 밀렸어요", "calls_work"),
        ("우리 엄마 진짜 웃겨", "mentions_family"),
        ("김 과장님 안녕하십니까", "calls_work"),
        ("우리 팀장님 또 시작이다", "mentions_work"),
        ("자기야 뭐 해", "calls_lover"),
        ("mom can you pick me up", "calls_family"),
        ("thanks dad", "calls_family"),
        ("my mom is visiting", "mentions_family"),
    ],
)
def test_calling_someone_is_told_apart_from_talking_about_them(text, cue):
    shown = [
        name for name, value in features(text).items() if value and name.startswith(("calls", "names_", "mentions"))
    ]
    assert shown == [cue]


@pytest.mark.parametrize(
    ("text", "respect"),
    [
        ("밥 먹었어", 0),
        ("3시에 봐", 0),
        ("할머니 주무셔", 1),
        ("밥 먹었어요", 2),
        ("먹었습니다", 3),
        ("식사하셨어요?", 4),
    ],
)
def test_respect_scale(text, respect):
    assert features(text)["respect"] == respect


@pytest.mark.parametrize(
    ("text", "aimed"),
    [
        *((text, True) for text in ("사랑해", "너무 보고 싶어", "안아 줘", "나 네 여자친구잖아", "i miss you")),
        *(
            (text, False)
            for text in ("바다가 보고 싶어", "가 보고 싶어", "걔를 사랑해", "너 남자친구 있어?", "i miss him")
        ),
    ],
)
def test_affection_for_the_listener_is_told_from_any_other(text, aimed):
    found = features(text)
    assert bool(found["fond"] or found["misses"]) == aimed


@pytest.mark.parametrize(
    ("text", "tender"),
    [("너 때문에 설레", True), ("너도 질투해?", False), ("걔 때문에 설레", False), ("너 말 예쁘게 한다", False)],
)
def test_romance_is_tender_only_between_the_two(text, tender):
    assert bool(features(text)["tender"]) == tender


@pytest.mark.parametrize(
    ("text", "ages"),
    [
        ("나 스물다섯 살이야", ["20s"]),
        ("저는 30대 직장인이에요", ["30s"]),
        ("올해 마흔둘이야", ["40s"]),
        ("나 고2야", ["10s"]),
        ("우리 손주가 왔어", ["60s", "70s"]),
        ("I'm 34 years old", ["30s"]),
        *(
            (text, [])
            for text in ("우리 딸은 열두 살이야", "너 스무 살이야?", "나 스무 살 때 그랬어", "i'm 20 minutes late")
        ),
    ],
)
def test_only_the_writers_own_present_age_counts(text, ages):
    assert message_features(analyse(text)).ages == ages


def test_symbols_count_once_per_run():
    found = features("좋아~~~ ㅋㅋㅋㅋ 진짜!!! 👨‍👩‍👧 ^_^")
    assert (found["mild_symbols"], found["tough_symbols"], found["emoticons"]) == (2, 1, 2)
    assert features("", sticker=True)["emoticons"] == 1


def test_polarity_follows_negation():
    assert [features(text)["polarity"] for text in ("행복해", "행복하지 않아", "내일 봐")] == [1, -1, 0]


def test_night_and_weekend():
    assert context_features(datetime(2026, 3, 7, 8, 59)) == [8, 1, 1]
    assert context_features(datetime(2026, 3, 6, 9)) == [9, 0, 0]


def test_decomposed_hangul_and_batches_are_analysed_alike():
    texts = ["엄마 밥 줘", "hello there", "", "😀", "내일 뵙겠습니다"]
    assert list(analyse_many(unicodedata.normalize("NFD", text) for text in texts)) == list(map(analyse, texts))


def test_numbers_and_links_leave_no_trace_in_the_grams():
    one, other = (message_features(analyse(f"번호는 010-{n}-7730 https://a.example/{n}")).grams for n in (4821, 1357))
    assert one.tolist() == other.tolist()


def test_hashed_grams_keep_their_meaning_within_a_feature_version():
    """Users' bundles hold weights by bucket, and would be misread."""
    texts = ("엄마 나 오늘 3시에 늦어ㅠㅠ", "Thanks, I'll call you at www.example.com")
    checksums = [crc32(repr(hashed_grams(analyse(text)).tolist()).encode()) for text in texts]
    assert (FEATURE_VERSION, checksums) == (1, [1441311528, 2579379024])
