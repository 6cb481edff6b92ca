import gzip
import json

import pytest

from maltu.errors import MaltuError
from maltu.models.archive import Archive
from maltu.models.intent.acts import ACTS
from maltu.models.intent.prediction import SYSTEM_ACTS
from maltu.models.intent.reader import ENCODING, WEIGHTS
from maltu.training.intent.evaluation import evaluate_acts, evaluate_next_act
from maltu.training.intent.examples import written_examples, written_sessions
from maltu.training.intent.next_act import Turn, cases


def write_rows(path, rows):
    path.parent.mkdir(exist_ok=True)
    content = "\n".join(map(json.dumps, rows)).encode()
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)


def test_the_shipped_weights_are_for_these_acts():
    manifest = Archive.load(WEIGHTS).manifest
    assert (manifest["acts"], manifest["system_acts"]) == (list(ACTS), list(SYSTEM_ACTS))


def test_every_act_is_written_in_both_languages_and_in_the_chats():
    written = {(example.act, example.language) for example in written_examples()}
    assert written == {(act, language) for act in ACTS for language in ("ko", "en")}
    assert {act for session in written_sessions() for act in session.acts} == set(ACTS)


def test_a_case_holds_nothing_of_the_turn_that_it_predicts():
    one, other = (
        list(cases([Turn("user", "greeting"), Turn("user", act)], ENCODING, ["question"])) for act in ("yes", "no")
    )
    assert [case.columns for case in one] == [case.columns for case in other]
    assert [case.act for case in one] == ["yes"]


def test_the_recogniser_is_measured_beside_baselines(tmp_path):
    examples = [
        each for each in written_examples() if each.language == "ko" and each.act in ("question", "help", "bored")
    ]
    write_rows(tmp_path / "3i4k/train_val.jsonl.gz", [{"text": each.text, "label": each.act} for each in examples])
    majority, _, recogniser = (row["accuracy"] for row in evaluate_acts(tmp_path))
    assert recogniser > majority + 0.2


def test_the_predictor_learns_an_order_of_acts(tmp_path):
    turns = [{"text": f"this is {act}", "act": act} for act in ("question", "inform", "directive", "commissive")]
    for part in ("train-part", "valid"):
        write_rows(tmp_path / f"dailydialog/{part}.jsonl", [{"turns": turns + turns[:1]}] * 300)
    assert [row["accuracy"] for row in evaluate_next_act(tmp_path)] == [0.25, 1, 1, 1]


@pytest.mark.parametrize("rows", [[], [{"text": "안녕"}]])
def test_unusable_data_is_refused(tmp_path, rows):
    write_rows(tmp_path / "3i4k/train_val.jsonl.gz", rows)
    with pytest.raises(MaltuError, match="3i4k"):
        evaluate_acts(tmp_path)
