import json

import pytest
from typer.testing import CliRunner

from maltu.cli import app
from maltu.errors import MaltuError
from maltu.settings import Settings
from maltu.study.simulation.experiment import compare, proportions, run, welch
from maltu.study.simulation.scenarios import LANGUAGES, phrases, scenarios
from maltu.study.simulation.user import MOST_TURNS
from maltu.training.intent.examples import written_examples


@pytest.fixture(scope="module")
def groups():
    return run(Settings(), 40, seed=0)


def test_there_are_forty_scenarios_of_one_or_two_objectives():
    assert len(set(scenarios())) == 40
    assert {len(scenario.objectives) for scenario in scenarios()} == {1, 2}


def test_users_voice_their_states_in_words_that_the_recogniser_never_saw():
    voiced = {
        line
        for language in LANGUAGES
        for state in ("doubtful", "bored", "angry")
        for line in phrases(language).lines[state]
    }
    assert voiced.isdisjoint(example.text for example in written_examples())


def test_only_the_adaptive_bot_offers_buttons(groups):
    offered = {name: any(e.turn.reply.buttons for d in group for e in d.exchanges) for name, group in groups.items()}
    assert offered == {"baseline": False, "adaptive": True}


def test_failed_dialogues_are_counted_and_all_end(groups):
    outcomes = compare(groups).outcomes["baseline"]
    assert sum(outcomes.values()) == 40 > outcomes["success"] > 0
    assert max(len(dialogue.exchanges) for group in groups.values() for dialogue in group) <= MOST_TURNS + 1


def test_a_seed_gives_the_same_findings(groups):
    assert compare(run(Settings(), 40, seed=0)) == compare(groups)


def test_the_tests_give_textbook_values():
    assert welch("", [1, 2, 3, 4, 5], [3, 4, 5, 6, 7]).p == pytest.approx(0.0805, abs=1e-4)  # t = 2 on 8 degrees
    assert proportions("", [True] * 40 + [False] * 60, [True] * 60 + [False] * 40).p == pytest.approx(0.00468, abs=1e-5)


def test_without_variation_there_is_no_p_value():
    assert welch("", [1, 1], [1, 1]).p is welch("", [], [1, 2]).p is proportions("", [True], [True]).p is None


def test_the_command_prints_findings_and_writes_the_conversations(tmp_path):
    out = tmp_path / "chats.jsonl"
    findings = json.loads(CliRunner().invoke(app, ["simulate", "--dialogues", "4", "--json", "--out", str(out)]).stdout)
    lines = [json.loads(line) for line in out.read_text("utf-8").splitlines()]
    assert findings["measures"][0]["measure"] == "success"
    assert len({(line["group"], line["chat"]) for line in lines}) == 8
    assert set(lines[0]) == {"chat", "group", "text", "reply", "reading"}


def test_the_table_says_what_a_simulation_cannot_show():
    assert "cannot show" in CliRunner().invoke(app, ["simulate", "--dialogues", "2"]).stdout


def test_a_missing_folder_is_refused(tmp_path):
    assert isinstance(CliRunner().invoke(app, ["simulate", "--out", str(tmp_path / "no/file")]).exception, MaltuError)
