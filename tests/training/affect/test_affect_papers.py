"""`maltu papers`, on a tiny folder laid out like the public data."""

import gzip
import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from maltu.cli import app
from maltu.errors import MaltuError
from maltu.features.grams import hashed_grams
from maltu.files import data_file, read_table
from maltu.language.analysis import analyse
from maltu.models.affect import AffectReader, AffectState
from maltu.models.affect.scores import Scorer
from maltu.training.affect import examples
from maltu.training.affect.recipe import RECIPE
from maltu.training.affect.relatedness import relatedness

WRITTEN = read_table(data_file(examples.__file__, "chat_lines_ko.tsv"))[::8]
WRITTEN += read_table(data_file(examples.__file__, "chat_lines_en.tsv"))[::8]


def texts(language, emotion):
    return [row[4] for row in WRITTEN if row[:2] == [language, emotion]]


def papers(*arguments):
    result = CliRunner().invoke(app, ["papers", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def by_method(rows, figure):
    return {row["method"]: row[figure] for row in rows}


@pytest.fixture
def data(tmp_path):
    signs = {"+": "positive", "-": "negative"}
    reviews = [{"text": row[4], "label": signs[row[3]]} for row in WRITTEN if row[0] == "ko" and row[3] in signs]
    comments = [
        {"text": text, "labels": [label], "emotions7": [emotion]}
        for emotion, label in (("happy", "joy"), ("sad", "sadness"))
        for text in texts("en", emotion)
    ]
    files = {
        "nsmc/train.jsonl.gz": reviews,
        "nsmc/dev.jsonl": reviews[:50],
        "goemotions/train.jsonl.gz": comments,
        "goemotions/dev.jsonl": comments,
        "brighter-en/train.jsonl": comments,
        "kote/val.jsonl": [{"text": text, "labels": ["짜증", "깨달음"]} for text in texts("ko", "angry")],
        "chatbot-data/all.jsonl": [{"text": text, "label": "daily"} for text in texts("ko", "neutral")],
        "hulic/dev.jsonl": [{"text": text, "group": "one"} for text in texts("ko", "neutral")],
        "ko-short-emotion/dev.jsonl": [
            {"text": text, "label": label}
            for emotion, label in (("worried", "두려움"), ("sad", "슬픔"))
            for text in texts("ko", emotion)
        ],
    }
    for name, rows in files.items():
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        content = "\n".join(map(json.dumps, rows)).encode()
        path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return tmp_path


def test_the_default_mood_beats_both_lennas_on_held_out_chat(data):
    results = json.loads(papers("mood", data, "--json"))
    accuracy = by_method(results["mood"], "accuracy")
    assert accuracy["maltu"] > 0.9 > accuracy["lenna2"] > accuracy["lenna1"] > accuracy["majority class"]
    assert by_method(results["ordinary_chat"], "neutral_in_chat")["maltu"] > 0.8


def test_no_held_out_line_is_trained_on():
    folder = data_file(examples.__file__, "")
    trained = {row[4] for path in folder.glob("chat_lines_*.tsv") for row in read_table(path)}
    assert trained.isdisjoint(text for _, text in read_table(folder / "held_out_moods.tsv"))


def test_emotions_are_printed_beside_their_baselines(data):
    scores = by_method(json.loads(papers("emotions", data, "--json"))["emotions"], "macro_f1")
    assert scores["expressed"] > scores["word list alone"]
    assert "majority class" in papers("emotions", data)


def test_every_sentiment_classifier_beats_chance_on_the_same_folds(data):
    areas = by_method(json.loads(papers("sentiment", data, "--json"))["same_folds"], "auc")
    chance = areas.pop("majority class")
    assert len(areas) == 6
    assert min(areas.values()) > chance + 0.1


def test_too_few_reviews_and_missing_files_are_named(data):
    with pytest.raises(MaltuError, match="distinct reviews"):
        papers("sentiment", data, "--rows", 10)
    with pytest.raises(MaltuError, match=r"dev\.jsonl"):
        papers("emotions", data / "kote")


def test_refitted_weights_serve_both_languages(data, monkeypatch):
    monkeypatch.setattr(examples, "_SMALL_TALK_LINES", 200)
    replace(RECIPE, weights=data / "affect.zip").make(data)
    reader = AffectReader(scorer=Scorer(data / "affect.zip"))
    for text, mood in ("너무 화가 나서 못 참겠다", "stress"), ("I feel so sad and lonely", "depression"):
        analysis = analyse(text)
        affect = reader.read(AffectState(), analysis, hashed_grams(analysis), 0)
        assert affect.mood == mood
        assert affect.sentiment < 0.5


@pytest.mark.parametrize("language", ["ko", "en"])
def test_worry_is_closest_to_fear_in_the_embeddings(language):
    worried = relatedness(language)[5]
    assert worried[5] == 1
    assert sorted(worried)[-2] == worried[3]
