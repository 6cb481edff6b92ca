import json
import unicodedata
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from maltu import MaltuError
from maltu.cli.logs import logs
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


@pytest.mark.parametrize("layout", [android, ios, windows])
def test_one_decomposed_line_is_a_message_of_its_own(layout):
    lines = layout(conversation(TEXTS)).split("\r\n")
    lines[-9] = unicodedata.normalize("NFD", lines[-9])
    assert read_kakao("\r\n".join(lines), "chat.txt").messages == conversation(TEXTS)


@pytest.mark.parametrize("layout", [android, ios, windows])
def test_a_chat_of_many_days_is_read_whole(layout):
    messages = conversation([f"{n}번째 이야기\n둘째 줄" for n in range(10_000)], minutes=37)
    assert read_kakao(layout(messages), "chat.txt").messages == messages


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
    other_phone = [structs.replace(m, sender={"해솔": "솔이", "다온": "나"}[m.sender]) for m in whole[12:]]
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
        (b'{"a":' * 40_000, "nested over 64"),
        (b'{"messages": [{"text": "\\"]]", "a": ' + b"[" * 200_000, "nested over 64"),
        (b"<!DOCTYPE html>\n<html><head><title>Exported Data</title>", "format set to JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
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


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(["phone", "pc", "both"]), min_size=6, max_size=12), st.integers(0, 5))
def test_exports_with_gaps_give_their_union(tmp_path_factory, holders, shared_day):
    holders[shared_day], folder = "both", tmp_path_factory.mktemp("gaps")
    days = [conversation(TEXTS[n : n + 6], start=datetime(2025, 3, 1 + n, 19)) for n in range(len(holders))]
    for device, layout in ("phone", android), ("pc", windows):
        kept = [m for day, holder in zip(days, holders, strict=True) if holder in (device, "both") for m in day]
        save(folder / f"{device}.txt", kept, layout)
    (chat,) = read_chats(folder)
    assert chat.messages == [message for day in days for message in day]


def test_a_sticker_prefix_on_one_device_makes_no_second_message(tmp_path):
    whole = conversation(["가", "이모티콘 나", "다", "라"], minutes=0)
    save(tmp_path / "a.txt", [whole[0], structs.replace(whole[1], text="나"), whole[3]])
    save(tmp_path / "b.txt", whole, windows)
    assert next(read_chats(tmp_path)).messages == whole


def test_one_export_joins_two_that_do_not_touch(tmp_path):
    whole = conversation(TEXTS, minutes=600)
    for name, part in {"a": whole[:5] + whole[30:], "b": whole[5:20], "c": whole[15:35]}.items():
        save(tmp_path / f"{name}.txt", part)
    assert [chat.messages for chat in read_chats(tmp_path)] == [whole]


@pytest.mark.parametrize("first", [android, ios, windows])
@pytest.mark.parametrize("second", [android, ios, windows])
def test_overlapping_exports_joined_in_one_file_count_once(first, second):
    whole = conversation(TEXTS)
    assert read_kakao(first(whole[:25]).removeprefix("\ufeff") + second(whole[20:]), "chat").messages == whole


def test_a_pasted_header_stays_in_its_message():
    messages = conversation(["이거 봐\n보나 님과 카카오톡 대화\n저장한 날짜 : 2024년 3월 6일 오전 9:00\n끝", "응"])
    assert read_kakao(android(messages).removeprefix("\ufeff"), "chat").messages == messages


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("-1482039571.3gp", "video"),
        ("1482039571.mp4", "video"),
        ("샵검색 : #날씨", "other"),
        ("12,000원을 받았어요. 받은 카카오페이머니는 송금도 가능해요.", "other"),
        ("정산 내용을 확인해주세요.\n요청인원 : 2명", "other"),
        ("송금봉투 고마워", "text"),
    ],
)
def test_what_kakaotalk_wrote_is_not_the_senders_text(text, kind):
    assert read_kakao(windows(conversation([text])), "chat").messages[0].kind == kind


def test_a_mac_notice_with_no_break_spaces_is_no_message():
    text = mac(conversation(["안녕", "Mina Park left this chatroom."], ["Mina\u00a0Park"]))
    assert len(read_kakao(text, "chat").messages) == 1


def test_json_of_a_folder_names_each_messages_chat(tmp_path, capsys):
    for name in "해솔", "보나":
        save(tmp_path / f"{name}.txt", conversation([f"{name}야"], [name]))
    logs(tmp_path, as_json=True)
    assert [json.loads(line)["chat"] for line in capsys.readouterr().out.splitlines()] == ["보나.txt", "해솔.txt"]


def test_a_zip_of_newlines_is_refused_before_it_is_unpacked(tmp_path):
    with pytest.raises(MaltuError, match="times its size"):
        list(read_chats(zipped(tmp_path / "big.zip", "chat.txt", android(conversation(TEXTS)) + "\n" * 5_000_000)))


@pytest.mark.parametrize("method", [zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2])
def test_a_damaged_zip_of_any_method_is_named(tmp_path, method):
    with zipfile.ZipFile(path := tmp_path / "chat.zip", "w", method) as archive:
        archive.writestr("chat.txt", android(conversation(TEXTS)))
    content = path.read_bytes()
    path.write_bytes(content[:60] + b"\xff" * 40 + content[100:])
    with pytest.raises(MaltuError, match="damaged or cut-off zip"):
        list(read_chats(path))


@pytest.mark.parametrize("layout", [android, ios, windows])
def test_no_break_spaces_between_the_fields_lose_no_message(layout):
    messages = conversation(["가", "나", "다"])
    assert read_kakao(layout(messages).replace(" ", "\u00a0"), "chat").messages == messages
