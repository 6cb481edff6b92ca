import json
import unicodedata
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maltu import MaltuError
from maltu.exports import containers, read_chats
from maltu.exports.chats import Message
from maltu.exports.kakao import read_kakao
from tests.exports.layouts import LAYOUTS, android, conversation, ios, mac, save, windows

CASES = sorted(path for path in Path(__file__).with_name("data").glob("kakao/*") if path.suffix != ".jsonl")
TEXTS = [f"{n}번째 이야기" for n in range(40)]


def records(path):
    return [
        {"time": m.time.isoformat(), "sender": m.sender, "kind": m.kind}
        | ({"text": m.text} if m.kind == "text" else {})
        for chat in read_chats(path)
        for m in chat.messages
    ]


def expected(case):
    return [json.loads(line) for line in case.with_suffix(".expected.jsonl").read_text("utf-8").split("\n") if line]


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)
def test_every_known_layout(case):
    assert records(case) == expected(case)


@pytest.mark.parametrize("number", ["01", "02", "09", "12", "16", "19", "22", "24"])
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\r\n", "\n").encode(),
        lambda text: text.replace("\r\n", "\n").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
        lambda text: unicodedata.normalize("NFD", text).encode(),
    ],
    ids=["lf", "crlf", "utf-16", "no last newline", "nfd"],
)
def test_a_copy_saved_by_another_program_reads_the_same(tmp_path, number, resave):
    case = next(path for path in CASES if path.name.startswith(number))
    (tmp_path / "copy").write_bytes(resave(case.read_bytes().decode("utf-8-sig")))
    assert records(tmp_path / "copy") == expected(case)


pieces = st.sampled_from(
    [
        "안녕",
        " : ",
        ", ",
        "\n",
        "[해솔] [오후 9:07] ",
        "2025년 3월 4일 오후 7:00, 다온 : ",
        '"',
        "😀",
        "\u2028",
        "\x0b",
        "8:45",
    ]
)
texts = st.lists(pieces, max_size=6).map(lambda parts: f"가{''.join(parts)}나")
senders = st.sampled_from(["해솔", "[방장] 두더지", "류, 보나", ".", "Mina 🌿", "(알 수 없음)"])


@pytest.mark.parametrize("layout", LAYOUTS.values())
@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3000), senders, texts), min_size=1, max_size=12))
def test_any_chat_is_read_back_as_written(layout, drawn):
    time, messages = datetime(2025, 12, 30, 23, 50), []
    for minutes, sender, text in drawn:
        time += timedelta(minutes=minutes)
        messages.append(Message(time, sender, "text", text))
    assert read_kakao(layout(messages).removeprefix("\ufeff"), "chat").messages == messages


@pytest.mark.parametrize("layout", [android, windows])
def test_mixed_line_endings_lose_no_message(layout):
    first, second = layout(conversation(TEXTS)).split("20번째")
    assert read_kakao(first + "20번째" + second.replace("\r\n", "\n"), "chat").messages == conversation(TEXTS)


def test_overlapping_exports_from_two_phones_count_once(tmp_path):
    whole = conversation([*TEXTS[:19], "ㅋㅋ", "ㅋㅋ", *TEXTS[19:]])
    other_phone = [m._replace(sender={"해솔": "솔이", "다온": "나"}[m.sender]) for m in whole[12:]]
    save(tmp_path / "a.txt", whole[:20])
    save(tmp_path / "b.txt", other_phone, windows)
    save(tmp_path / "c.csv", whole[30:], mac)
    (chat,) = read_chats(tmp_path)
    assert chat.messages == whole
    assert chat.copies["b.txt"] == {"솔이": "해솔", "나": "다온"}


def test_one_greeting_sent_to_two_people_does_not_merge_their_chats(tmp_path):
    for name in "해솔", "보나":
        greetings = conversation(["새해 복 많이 받아", "올해도 잘 부탁해", "곧 보자"], ["나"], minutes=0)
        save(tmp_path / f"{name}.txt", greetings + conversation([f"{name}도"], [name], datetime(2025, 3, 5)))
    assert len(list(read_chats(tmp_path))) == 2


def test_parts_are_joined_in_the_order_of_their_numbers(tmp_path):
    whole = conversation(TEXTS[:22])
    for part in range(11):
        save(tmp_path / f"Talk_2025.3.4 19_21-{part + 1}.txt", whole[2 * part : 2 * part + 2], ios)
    (chat,) = read_chats(tmp_path)
    assert chat.messages == whole


def zipped(path, name, content):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a chat export"),
        ("장 볼 것\n두부".encode(), "not a chat export"),
        (android(conversation(TEXTS)).encode()[:-4], "cut off"),
        (android(conversation(TEXTS)).encode() + "2025년 3월 4".encode(), "cut off"),
        (windows(conversation(TEXTS)).replace("3월 4일", "2월 30일").encode(), "damaged"),
        ('Date,User,Message\n2025-03-04 19:00:00,"해솔","끊긴'.encode(), "line 2"),
        (b"PK\x03\x04 and no more", "cut-off zip"),
        (b'{"messages": [{"type": "message"', "cut off"),
        (b'{"name": 1}', "not a Telegram export"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(MaltuError, match=f"bad.txt.*{cause}"):
        list(read_chats(tmp_path / "bad.txt"))


def test_a_zip_past_the_limit_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(containers, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(MaltuError, match="unpacks to more than"):
        list(read_chats(zipped(tmp_path / "big.zip", "KakaoTalkChats.txt", "0" * 2000)))


def test_a_zip_without_a_chat_says_so(tmp_path):
    with pytest.raises(MaltuError, match="holds no chat export"):
        list(read_chats(zipped(tmp_path / "notes.zip", "notes.txt", "두부")))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "cp949"])
def test_a_long_chat_in_a_zip_is_found_in_any_encoding(tmp_path, encoding):
    messages = conversation(TEXTS * 10)
    content = (("\ufeff" if encoding == "utf-16-be" else "") + windows(messages)).encode(encoding)
    (chat,) = read_chats(zipped(tmp_path / "chat.zip", "chat.txt", content))
    assert chat.messages == messages
