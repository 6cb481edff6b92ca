import os
import subprocess
import sys
from datetime import datetime

import pytest

from maltu import MaltuError
from maltu.cli.label import label
from maltu.exports import read_chats
from maltu.exports.chats import Label
from maltu.exports.labels import labelled_chats
from maltu.exports.partners import partners, person
from tests.exports.layouts import conversation, save

TEXTS = [f"{n}번째 이야기" for n in range(12)]


@pytest.fixture
def folder(tmp_path):
    save(tmp_path / "chat.txt", conversation(TEXTS, ["=1+1", "다온"]))
    return tmp_path


def labels_in(folder):
    return labelled_chats(folder)[0][0].labels


@pytest.mark.parametrize(
    "saved",
    [
        "file,speaker,relationship,gender,age\r\nchat.txt,다온,가족,여,20대\r\n".encode("cp949"),
        "우리 집 라벨;;;;\n\nFile;Speaker;Relationship;Gender;Age\nchat.txt; 다온 ;FAMILY;F;27\n;;;;\n".encode(
            "utf-8-sig"
        ),
        "파일\t화자\t관계\t성별\t나이\t메모\nchat.txt\t다온\t가족\t여자\t27.0\t언니\n".encode("utf-16"),
    ],
)
def test_the_file_still_works_after_a_spreadsheet_has_saved_it(folder, saved):
    (folder / "labels.csv").write_bytes(saved)
    assert labels_in(folder)["다온"] == Label("family", "female", "20s")


def test_a_name_whose_emoji_excel_turned_into_question_marks_keeps_its_label(tmp_path):
    save(tmp_path / "chat.txt", conversation(TEXTS, ["별하🌿", "다온"]))
    (tmp_path / "labels.csv").write_text("file,speaker,relationship\nchat.txt,별하??,친구\n", "cp949")
    assert labels_in(tmp_path)["별하🌿"].relationship == "friend"


def test_labelling_again_keeps_answers_notes_and_rows_of_missing_files(folder):
    path = folder / "labels.csv"
    path.write_text(
        "file,speaker,relationship,gender,age,메모\nchat.txt,다온,친구,,27,동창\ngone.txt,보나,직장,,,\n", "utf-8"
    )
    label(folder)
    assert path.read_text("utf-8-sig").splitlines()[1:] == [
        "chat.txt,다온,친구,,27,,동창",
        "gone.txt,보나,직장,,,,",
        "chat.txt,'=1+1,,,,'=1+1,",
    ]
    path.write_text(path.read_text("utf-8").replace("'=1+1,", "'=1+1,friend", 1), "utf-8")
    assert labels_in(folder)["=1+1"].relationship == "friend"


def test_a_label_follows_its_export_into_a_merged_chat(folder):
    save(folder / "later.txt", conversation(TEXTS, ["솔이", "나"])[4:])
    (folder / "labels.csv").write_text("file,speaker,relationship\nlater.txt,나,연인\n", "utf-8")
    assert labels_in(folder)["다온"].relationship == "lover"


def test_what_cannot_be_used_is_reported(folder):
    save(folder / "group.txt", conversation(["가", "나", "다"], ["하나", "두리", "세찌"]))
    (folder / "notes.txt").write_text("두부", "utf-8")
    (folder / "labels.csv").write_text("file,speaker,relationship\nchat.txt,다온,친구\nchat.txt,다운,친구\n", "utf-8")
    report = " ".join(labelled_chats(folder)[1])
    for cause in "group.txt is not a one-to-one", "notes.txt is not a chat", "no relationship for =1+1", "Line 3":
        assert cause in report


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("chat.txt,다온,원수,,", "Line 2 .* relationship as '원수'"),
        ("chat.txt,다온,친구,,1998", "Line 2 .* age as '1998'"),
        ("chat.txt,다온,친구,,\nchat.txt,다온,가족,,", "Lines 2 and 3"),
        ("chat.txt,다온,,,", "No chat .* is labelled"),
    ],
)
def test_a_slip_is_named_with_its_line(folder, rows, cause):
    (folder / "labels.csv").write_text(f"file,speaker,relationship,gender,age\n{rows}\n", "utf-8")
    with pytest.raises(MaltuError, match=cause):
        labelled_chats(folder)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_is_asked_for_what_is_missing(folder):
    keyboard, terminal = os.openpty()
    os.write(keyboard, "원수\n친구\n남\n31\n\n\n\n".encode())
    subprocess.run([sys.executable, "-m", "maltu", "label", folder], stdin=terminal, check=True, timeout=60)
    os.close(keyboard), os.close(terminal)
    assert labels_in(folder) == {"=1+1": Label("friend", "male", "30s"), "다온": Label("friend")}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_chat_is_shown_and_enter_takes_the_models_guess(tmp_path):
    save(tmp_path / "chat.txt", conversation(["엄마 나 오늘 늦어", "우리 딸 밥은 먹었니"] * 9, ["회원님", "엄마"]))
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"\n" * 6)
    command = [sys.executable, "-m", "maltu", "label", tmp_path]
    shown = subprocess.run(command, stdin=terminal, capture_output=True, check=True, timeout=60).stderr.decode()
    os.close(keyboard), os.close(terminal)
    assert "with 엄마: 4 March 2025" in shown
    assert "엄마: 우리 딸 밥은 먹었니" in shown
    assert set(labels_in(tmp_path).values()) == {Label("family")}


@pytest.mark.parametrize(
    "pairs",
    [
        [("해솔", "라온"), ("해솔", "Raon")],  # the title names 해솔
        [("보나", "회원님"), ("보나", "라온")],
        [("보나", "라온"), ("보나♥", "라온"), ("다온", "라온")],
    ],
)
def test_one_partner_is_known_across_devices_and_small_renamings(tmp_path, pairs):
    for number, pair in enumerate(pairs):
        save(tmp_path / f"{number}.txt", conversation(TEXTS, pair, datetime(2020 + number, 1, 1)))
    assert list(map(person, partners(list(read_chats(tmp_path)))))[:2] == [pairs[0][0]] * 2


def test_the_partner_column_joins_a_renamed_contact(tmp_path):
    for number, name in enumerate(["보나", "내사랑"]):
        save(tmp_path / f"{number}.txt", conversation(TEXTS, [name, "나"], datetime(2020 + number, 1, 1)))
    rows = "file,speaker,relationship,partner\n0.txt,나,친구,\n1.txt,나,연인,보나\n"
    (tmp_path / "labels.csv").write_text(rows, "utf-8")
    assert partners(labelled_chats(tmp_path)[0]) == ["보나", "보나"]
