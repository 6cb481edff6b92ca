import json
import os
import subprocess
import sys
import unicodedata

import pytest

MALTU = [sys.executable, "-m", "maltu"]


@pytest.fixture
def settings(tmp_path):
    return os.environ | {"MALTU_HOME": str(tmp_path / "data"), "MALTU_SECRET_KEY": "k" * 40}


@pytest.fixture
def run(settings, tmp_path):
    def run(*arguments, text=""):
        options = {"capture_output": True, "encoding": "utf-8", "env": settings, "cwd": tmp_path, "timeout": 120}
        return subprocess.run([*MALTU, *arguments], input=text, check=False, **options)

    return run


def lines(*texts):
    return "".join(json.dumps({"chat": "1", "text": text}) + "\n" for text in texts)


def test_odd_messages_are_all_answered(run):
    texts = [
        "",
        " ",
        "😀😀",
        unicodedata.normalize("NFD", "안녕하세요"),
        "こんにちは",
        "Привет",
        "가" * 4096,
        "a\0b",
        "/x",
    ]
    turns = [json.loads(line) for line in run("chat", "--json", text=lines(*texts)).stdout.splitlines()]
    assert len(turns) == len(texts)
    assert all(turn["reply"].strip() for turn in turns)
    assert turns[3]["reading"]["speech_level"] == "polite"


@pytest.mark.parametrize("bad", ['{"chat": "1"', '{"chat": "1"}', '{"chat": "1", "text": "응", "time": "어제"}'])
def test_a_malformed_line_gets_one_sentence_after_the_good_ones(run, bad):
    done = run("chat", "--json", text=lines("안녕") + bad)
    assert (done.returncode, len(done.stdout.splitlines())) == (1, 1)
    assert done.stderr.startswith("maltu: Line 2 ")
    assert done.stderr.count("\n") == 1


def test_each_line_is_answered_without_waiting_for_the_next(settings):
    with subprocess.Popen([*MALTU, "chat", "--json"], stdin=-1, stdout=-1, env=settings) as process:
        for count in 1, 2:
            process.stdin.write(lines("안녕").encode())
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["reading"]["features"]["messages"] == count


def test_an_unreadable_bundle_gets_one_sentence(run, tmp_path):
    (tmp_path / "bad.maltu").write_text("no")
    done = run("chat", "--model", "bad.maltu")
    assert done.returncode == 1
    assert done.stderr.startswith("maltu: Cannot load the model bad.maltu")


def test_the_terminal_shows_the_reading_takes_buttons_and_remembers(run):
    assert "→ polite" in run("chat", text="안녕하세요\n/register\n3\n").stdout
    assert "→ casual" in run("chat", text="안녕하세요\n").stdout
    assert "→ polite" in run("chat", "--fresh", text="안녕하세요\n").stdout


def test_the_terminal_names_a_mood_in_plain_words(run):
    assert "· low)" in run("chat", "--fresh", text="오늘 너무 피곤하고 우울해요\n").stdout


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"kiwipiepy", "numpy"}),
        (["logs", "tests/exports/data/kakao/24_mac_ko.csv"], {"kiwipiepy", "numpy"}),
        (["read", "tests/exports/data/kakao/24_mac_ko.csv"], {"pandas", "matplotlib", "sklearn", "scipy"}),
        (["chat", "--json"], {"pandas", "matplotlib", "sklearn", "scipy", "telegram", "sqlalchemy"}),
    ],
)
def test_a_command_imports_only_what_it_needs(settings, arguments, unwanted):
    command = [sys.executable, "-X", "importtime", *MALTU[1:], *arguments]
    done = subprocess.run(command, input=lines("안녕"), capture_output=True, encoding="utf-8", env=settings, check=True)
    assert unwanted.isdisjoint(line.rpartition("|")[2].strip() for line in done.stderr.splitlines())
