import json
import sys
from datetime import datetime, timedelta

import pytest

from maltu import MaltuError
from maltu.cli.read import read
from maltu.features.cues import CUES
from maltu.people import RELATIONSHIPS
from maltu.study.portrait.stretches import Stretch
from maltu.study.portrait.verdict import leader, verdict
from maltu.study.portrait.wording import Words
from tests.exports.layouts import conversation, save

POLITE = ["오늘 날씨가 좋네요", "점심은 드셨어요?", "저는 도서관에 있어요"]
CASUAL = ["오늘 날씨 좋다", "점심 먹었어?", "나 도서관에 있어"]


def days(count, lines, speakers=("가람", "누리")):
    start = datetime(2026, 1, 1, 21)
    return [m for day in range(count) for m in conversation(lines(day), speakers, start + timedelta(day))]


def turning(day):
    return [text for pair in zip(CASUAL if day >= 70 else POLITE, POLITE, strict=True) for text in pair]


@pytest.fixture
def portrayed(tmp_path, capsys):
    def run(messages):
        read(save(tmp_path / "chat.txt", messages), tmp_path / "out", as_json=True)
        (chat,) = json.loads(capsys.readouterr().out)["chats"]
        return chat, (tmp_path / "out/read.html").read_text("utf-8")

    return run


@pytest.mark.parametrize("most_read", [20_000, 100])
def test_the_day_of_the_turn_is_exact_even_from_a_sample(portrayed, monkeypatch, most_read):
    monkeypatch.setattr(sys.modules[read.__module__], "MOST_READ", most_read)
    chat, page = portrayed(days(120, turning))
    first, second = chat["speakers"]
    assert (first["turned_casual"], second["turned_casual"]) == ("2026-03-12", None)
    assert [month["speech_levels"]["casual"] for month in first["months"]][1::2] == [0, 1]
    assert (first["starts"], second["starts"], first["hours"][21]) == (120, 0, 360)
    assert (chat["share_read"] < 0.2) == (most_read == 100)
    assert "2026년 3월 12일부터" in page


@pytest.mark.parametrize(
    ("readings", "expected"),
    [
        ({"lover": 32, "friend": 50, "family": 18}, "lover"),
        ({"lover": 8, "friend": 75, "family": 17}, "friend"),
        ({"family": 40, "friend": 50, "lover": 10}, "family"),
        *(({name: 1}, name) for name in RELATIONSHIPS),
    ],
)
def test_a_couple_is_found_though_most_of_its_talk_reads_as_friendship(readings, expected):
    votes = [RELATIONSHIPS.index(name) for name, count in readings.items() for _ in range(count)]
    assert leader(verdict([Stretch([], reads_as=vote, weight=1) for vote in votes])) == expected


def test_the_page_opens_with_the_answer_and_holds_no_message(portrayed):
    lines = ["엄마 나 오늘 늦어", "우리 딸 밥은 먹었니", "엄마 제갈뭉치 밥 좀 줘", "아빠가 벌써 줬다"]
    chat, page = portrayed(days(10, lambda _: lines, ["<b>라온", "엄마"]))
    assert "calls_family" in chat["reasons"]
    assert "<h1>두 사람은 가족으로 보여요.</h1>" in page
    assert not any(text in page for text in ("제갈뭉치", "<b>라온", "http"))


def test_a_group_has_no_relationship_and_an_english_chat_an_english_page(portrayed):
    chat, page = portrayed(days(3, lambda _: ["see you there", "on my way", "running late"], ["Ari", "Bo", "Cy"]))
    assert [chat["relationship"], *(speaker["relationship"] for speaker in chat["speakers"])] == [None] * 4
    assert "<h1>This is a group chat of 3" in page


def test_a_chat_of_photos_gets_no_verdict(tmp_path, capsys):
    read(save(tmp_path / "chat.txt", conversation(["사진", "사진"])), tmp_path)
    assert "Nothing is written" in capsys.readouterr().out


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(MaltuError, match="holds no chat"):
        read(tmp_path)


@pytest.mark.parametrize("language", ["ko", "en"])
def test_every_cue_can_be_given_as_a_reason(language):
    assert all(map(Words(language).cue, CUES))
