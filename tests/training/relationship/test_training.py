import json
import random
import zipfile
from datetime import datetime, timedelta
from functools import partial

import numpy as np
import pytest
from msgspec import structs

from maltu import Engine, MaltuError
from maltu.cli.evaluate import evaluate
from maltu.cli.train import train
from maltu.exports.chats import Chat, Export, Label
from maltu.features.grams import morpheme_bucket
from maltu.language.analysis import analyse
from maltu.models.relationship.bundle import Bundle
from maltu.models.relationship.evidence import LEXICAL, RELATIONSHIP
from maltu.people import RELATIONSHIPS
from maltu.settings import Settings
from maltu.training.evaluation import protocol
from maltu.training.relationship import extraction, retraining
from maltu.training.relationship.corpus import read_corpus
from maltu.training.relationship.dataset import build_dataset
from maltu.training.relationship.fitting import fit_forest, stretches_of
from maltu.training.relationship.lexical import fit_lexical
from maltu.training.relationship.names import name_pattern, speaker_names, without_names
from maltu.training.relationship.scoring import as_served, log_odds_of, session_guesses
from tests.exports.layouts import conversation, save

HABITS = dict(zip(RELATIONSHIPS, ["오이", "양파", "당근", "버섯", "마늘"], strict=True))
FILLERS = ["오늘 뭐 해", "날씨가 좋다", "밥 먹었어", "이따 봐", "그렇구나", "잠깐만", "지금 가는 중", "벌써 저녁이네"]


def chat(number, relationship, habit, days=4):
    pick, speakers = random.Random(number).choice, (f"상대{number}", "나")
    messages = [
        message
        for day in range(days)
        for message in conversation(
            [f"{pick(FILLERS)} {habit}" for _ in range(6)], speakers, datetime(2025, 3, 1, number % 23) + timedelta(day)
        )
    ]
    return Chat(f"chat{number}.txt", messages, dict.fromkeys(speakers, Label(relationship)))


def dataset_of(chats, **options):
    return build_dataset(chats, lambda messages: extraction.extract(messages, lambda done: None), **options)


def folder_of(path, chats):
    rows = ["file,speaker,relationship"]
    for one in chats:
        save(path / one.name, one.messages)
        rows += [f"{one.name},{speaker},{label.relationship}" for speaker, label in one.labels.items()]
    (path / "labels.csv").write_text("\n".join(rows), "utf-8")
    return path


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("MALTU_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="module")
def part_of_the_corpus():
    return dataset_of(read_corpus()[::8])


@pytest.fixture(autouse=True)
def corpus(part_of_the_corpus, monkeypatch):
    monkeypatch.setattr("maltu.cli.datasets.corpus_dataset", lambda settings: part_of_the_corpus)
    return part_of_the_corpus


@pytest.fixture
def exports(tmp_path):
    chats = [chat(n, name, HABITS[name]) for n, name in enumerate(RELATIONSHIPS * 3)]
    chats[0].messages[:2] = [
        structs.replace(message, text="제갈뭉치 010-4821-7730") for message in chats[0].messages[:2]
    ]
    return folder_of(tmp_path / "exports", chats)


def test_habits_in_ones_own_chats_win_over_the_corpus(exports, tmp_path, capsys):
    train(tmp_path / "my.maltu", exports)
    engine = Engine(Settings(model=tmp_path / "my.maltu"))
    for name, habit in HABITS.items():
        readings = [engine.read(name, f"{text} {habit}") for text in ("배고프다", "어디야", "금방 갈게")]
        assert readings[-1].label == name
    printed = capsys.readouterr().out
    assert "chat14.txt" in printed
    assert "is better than the default" in printed


def test_retraining_is_reproducible_private_and_analyses_nothing_again(exports, tmp_path, home, monkeypatch, capsys):
    train(tmp_path / "first.maltu", exports, own_only=True)
    assert "agreement" in capsys.readouterr().err
    monkeypatch.setattr(extraction, "analyse_many", None)
    train(tmp_path / "second.maltu", exports, own_only=True)
    assert "agreement" not in capsys.readouterr().err
    assert (tmp_path / "first.maltu").read_bytes() == (tmp_path / "second.maltu").read_bytes()

    for path in tmp_path / "first.maltu", *home.rglob("*.npz"):
        with zipfile.ZipFile(path) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
        assert not any(secret.encode() in content for secret in ("제갈뭉치", "4821-7730", "상대1"))
    name = max(analyse("제갈뭉치").morphemes, key=lambda morpheme: morpheme.tag == "NNP")
    assert morpheme_bucket(name.form, name.tag) not in Bundle.load(tmp_path / "first.maltu").lexical.buckets


def test_training_sees_what_the_bot_sees():
    texts = ["엄마 나 오늘 늦어", "야 뭐하냐 ㅋㅋ", "", "검토 부탁드립니다", "보고 싶다 ♥", "see you at 5", "응"] * 4
    messages = conversation(texts[:15], ["나"]) + conversation(texts[15:], ["나"], datetime(2025, 3, 8, 23))
    messages = [message if message.text else structs.replace(message, text="!") for message in messages]
    dataset = dataset_of([Chat("chat", messages, {"나": Label("family"), "레나": Label(None, "female")})])
    engine = Engine()
    served = [list(engine.read(1, message.text, message.time).relationship.values()) for message in messages]
    trained = as_served(partial(log_odds_of, Bundle.load()), dataset)[list(RELATIONSHIPS)]
    assert np.allclose(served, trained, atol=0.01)


def test_past_the_limit_every_speaker_gives_an_equal_sample():
    dataset = dataset_of([chat(0, "friend", "오이", days=200), chat(1, "work", "양파", days=2)], max_messages=132)
    sizes = (dataset.sessions["end"] - dataset.sessions["start"]).groupby(dataset.sessions["speaker"]).sum()
    assert sorted(sizes) == [6, 6, 60, 60]


def test_speakers_with_only_a_gender_teach_the_profile(tmp_path):
    chats = [chat(n, name, HABITS[name]) for n, name in enumerate(RELATIONSHIPS * 2)]
    for number in range(10, 30):
        gender, habit = [("female", "단풍"), ("male", "바위")][number % 2]
        chats.append(one := chat(number, None, habit))
        one.labels = dict.fromkeys(one.labels, Label(None, gender))
    retraining.train(dataset_of(chats), None, 0).bundle.save(tmp_path / "my.maltu")
    assert Engine(Settings(model=tmp_path / "my.maltu")).read(1, "이따 봐 바위").profile.gender["male"] > 0.75


def test_the_comparison_after_training_is_not_fooled_by_meaningless_labels():
    labels = random.Random(1).sample(RELATIONSHIPS * 4, 20)
    dataset = dataset_of([chat(n, name, "~ " * n) for n, name in enumerate(labels)])
    assert retraining.compare_with_default(retraining.train(dataset, None, 0), dataset).new < 0.4


def test_grouped_folds_expose_what_random_folds_hide():
    labels = random.Random(1).sample(RELATIONSHIPS * 4, 20)
    dataset = dataset_of([chat(n, name, "~ " * n) for n, name in enumerate(labels)])
    accuracy = protocol.evaluate(dataset, ["6"], ["forest"]).results.set_index("folds")["accuracy"]
    assert accuracy["grouped"] < 0.5 < accuracy["random"]


def test_a_few_chats_get_a_whole_report_without_names(tmp_path, capsys):
    chats = [chat(n, name, HABITS[name]) for n, name in enumerate(["friend", "work", "friend"])]
    evaluate(folder_of(tmp_path / "exports", chats), tmp_path / "report", as_json=True, folds=["grouped"], gains=True)
    summary = json.loads(capsys.readouterr().out)
    assert len(summary["results"]) == 8 * 4 + 1
    assert len(summary["regressions"]) == 3
    assert any("labelled lover" in note for note in summary["notes"])
    page = (tmp_path / "report/report.html").read_text("utf-8")
    assert "Calibration" in page
    assert page.index("for the default model") < page.index("<table>") < page.index('class="best"')
    assert "상대" not in page


def test_one_class_alone_cannot_be_evaluated():
    with pytest.raises(MaltuError, match="two relationships"):
        protocol.evaluate(dataset_of([chat(n, "friend", "오이") for n in range(3)]))


def test_chats_that_teach_nothing_leave_the_default_model_and_say_so(tmp_path, capsys):
    chats = [chat(n, name, HABITS[name]) for n, name in enumerate(["friend", "work"])]
    train(tmp_path / "my.maltu", folder_of(tmp_path / "exports", chats))
    assert "Try it" not in (printed := capsys.readouterr().out)
    assert "no better than the default" in printed
    assert np.array_equal(Bundle.load(tmp_path / "my.maltu").lexical.table, Bundle.load().lexical.table)


def test_absent_classes_are_kept_and_evaluate_scores_the_model_that_train_builds(corpus):
    own = dataset_of([chat(n, name, HABITS[name]) for n, name in enumerate(["work", "acquaintance"] * 2)])
    trained = retraining.train(own, corpus, 0)
    comparison = retraining.compare_with_default(trained, own)
    assert comparison.new > comparison.default + 0.2
    couples = corpus.only(np.flatnonzero(corpus.sessions["relationship"] == RELATIONSHIPS.index("lover")))
    before, after = (session_guesses(partial(log_odds_of, one), couples) for one in (Bundle.load(), trained.bundle))
    assert np.mean(before == after) > 0.97

    evaluation = protocol.evaluate(own, ["maltu"], corpus=corpus, with_default=True, splits=["grouped"])
    held = (own.sessions["chat"] == 0).to_numpy()
    without = retraining.train(own.only(np.flatnonzero(~held)), corpus, 0).bundle
    expected = session_guesses(partial(log_odds_of, without), own.only(np.flatnonzero(held)))
    assert np.array_equal(evaluation.guesses["grouped", "maltu", "forest"][held], expected)
    assert evaluation.default["accuracy"] == pytest.approx(comparison.default)


@pytest.mark.parametrize(
    ("speaker", "text", "other"),
    [
        ("김하늘", "하늘아 밥 먹자", "바다아 밥 먹자"),
        ("민수오빠♥", "민수가 그랬어", "철수가 그랬어"),
        ("나", "어제 박지훈 만났어", "어제 이서연 만났어"),
        ("Mina Park", "hi mina, ask Tom", "hi park, ask Bob"),
    ],
)
def test_names_are_left_out_before_hashing(speaker, text, other):
    names = name_pattern(speaker_names([Export("chat", conversation(["응", "응"], [speaker, "최바다"]))]))
    first, second = (without_names(analyse(one), names).text for one in (text, other))
    assert first == second


def test_a_name_in_several_chats_stays_out_of_the_model_and_a_title_stays_in(tmp_path):
    chats = [chat(n, name, "엄마 하늘 좀 봐") for n, name in enumerate(["family", "work"] * 2)]
    for one, name in zip(chats, ["김하늘", "엄마"], strict=False):
        one.messages = [structs.replace(m, sender=name) if m.sender != "나" else m for m in one.messages]
        one.labels[name] = one.labels["나"]
    train(tmp_path / "my.maltu", folder_of(tmp_path / "exports", chats), own_only=True)
    buckets = Bundle.load(tmp_path / "my.maltu").lexical.buckets
    assert [morpheme_bucket(word, "NNG") in buckets for word in ("하늘", "엄마")] == [False, True]


def test_with_enough_partners_the_forest_is_fitted_anew(corpus):
    chats = [chat(n, name, "", days=2) for n, name in enumerate(RELATIONSHIPS * 5)]
    for number, one in enumerate(chats):  # only the hour tells the classes apart, and no word can teach that
        one.messages = [structs.replace(m, time=m.time.replace(hour=1 + number % 5)) for m in one.messages]
    assert retraining.train(dataset_of(chats), corpus, 0).bundle.forest != Bundle.load().forest


def test_hidden_lexical_scores_do_not_reach_the_log_odds(corpus):
    stretches = stretches_of(corpus, 0)
    fitted = fit_forest(corpus, stretches, fit_lexical(corpus, stretches), 0, hidden=LEXICAL)
    before = fitted.log_odds(corpus, stretches)
    fitted.lexical.table[:, RELATIONSHIP] *= -1
    assert np.array_equal(fitted.log_odds(corpus, stretches), before)
