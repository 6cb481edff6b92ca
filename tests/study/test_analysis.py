import io
import json
from pathlib import Path

import numpy as np
import pytest
from msgspec import structs
from PIL import Image

from maltu import MaltuError
from maltu.cli.analyze import analyze
from maltu.files import read_table
from maltu.models.affect.trajectory import smoothed, trajectory_png
from maltu.study.analysis.measures import measure, paper_entropy, plain_entropy, transition_entropy
from maltu.study.analysis.nrc import Nrc
from maltu.study.analysis.sources import Transcript
from tests.exports.layouts import conversation, save

PUBLISHED = Path(__file__).with_name("data") / "lenna-entropy.tsv"
GLAD = ["오늘 너무 행복해", "진짜 신난다", "내일 봐", "마음이 편안해", "고마워", "최고야"]
GLUM = ["너무 슬퍼", "짜증 나", "내일 봐", "우울하고 외로워", "걱정돼", "무서워"]


@pytest.fixture
def analysed(capsys):
    def run(**options):
        analyze(as_json=True, **options)
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return run


def test_the_printed_entropies_reproduce():
    rows = read_table(PUBLISHED)[1:]
    assert sum(paper_entropy(sequence) == float(printed) for _, sequence, printed, _ in rows) == 59
    assert paper_entropy("ABC") == 0.52832


def test_only_transition_entropy_sees_order():
    assert plain_entropy("12121212") == plain_entropy("11221221") == 1
    assert transition_entropy("12121212") == 0 < transition_entropy("11221221")


def test_the_papers_statistics_reproduce(analysed):
    figures = analysed(states=PUBLISHED)
    groups = figures["groups"]
    means = [0.078221, 0.134791, 0.134751, 0.088339, 0.166452, 0.110264]
    assert [group["mean"] for group in groups.values()] == pytest.approx(means, abs=1e-6)
    assert next(iter(groups.values()))["sd"] == pytest.approx(0.051652, abs=1e-6)
    published = {"anova": 0.000096, "kruskal": 0.000186507, "shapiro": 0.37986, "levene": 0.7262}
    assert figures["p"] == pytest.approx(published, rel=0.01)
    number = {name: position for position, name in enumerate(groups, 1)}
    pairs = [f"{number[pair['group']]}-{number[pair['other']]}" for pair in figures["lsd"] if pair["separated"]]
    assert pairs == ["1-2", "1-3", "1-5", "2-4", "3-4", "4-5", "5-6"]
    assert figures["lsd"][0]["lsd"] == pytest.approx(0.0369, abs=1e-4)


def test_an_export_gets_a_report_without_names_or_messages(tmp_path, analysed):
    texts = [side[(n * day) % 6] for day in range(1, 9) for n in range(7) for side in (GLAD, GLUM)]
    messages = conversation(texts)
    messages = [
        structs.replace(message, time=message.time.replace(day=1 + n // 14)) for n, message in enumerate(messages)
    ]
    figures = analysed(source=save(tmp_path / "chat.txt", messages), out=tmp_path / "out")
    assert figures["groups"]["speaker 1"]["valence_mean"] > 0 > figures["groups"]["speaker 2"]["valence_mean"]
    assert figures["discriminant"]["cross_validated_accuracy"] > 0.9
    for path in (tmp_path / "out").iterdir():
        assert not any(private in path.read_text("utf-8") for private in ("해솔", "행복해"))


def test_chat_output_keeps_its_moods_and_group_names_stay_text(tmp_path, analysed):
    turns = [{"chat": 1, "group": "=<b>$_$", "text": "응", "reading": {"mood": mood}} for mood in ("calm", "stress")]
    (tmp_path / "turns.jsonl").write_text("\n".join(map(json.dumps, turns)), "utf-16")
    figures = analysed(source=tmp_path / "turns.jsonl", out=tmp_path)
    assert figures["groups"]["=<b>$_$"]["mean"] == paper_entropy("041")
    assert set(figures["p"].values()) == {None}
    assert "<b>" not in (tmp_path / "report.html").read_text("utf-8")
    assert "'=<b>" in (tmp_path / "conversations.csv").read_text("utf-8")


def test_a_users_nrc_copy_replaces_the_word_lists(tmp_path):
    (tmp_path / "nrc.txt").write_text("teapot\tjoy\t1\nteapot\tpositive\t1\nteapot\tfear\t0\n", "utf-8")
    row = measure([Transcript("a", ["A teapot. So sad. Teapot, teapot!"])], count=Nrc(tmp_path / "nrc.txt")).iloc[0]
    assert (row["valences"], row["joy"], row["fear"], row["sadness"]) == ([1, 0, 2], 3, 0, 0)


def test_a_sequence_that_a_spreadsheet_rounded_is_refused(tmp_path):
    (tmp_path / "states.csv").write_text("group,sequence\na,3.33E+12\n", "utf-8")
    with pytest.raises(MaltuError, match="Line 2"):
        analyze(states=tmp_path / "states.csv")


def test_a_sequence_stripped_of_its_leading_zero_is_named(tmp_path):
    (tmp_path / "states.csv").write_text("group,sequence\na,0341\na,341\n", "utf-8")
    with pytest.raises(MaltuError, match=r"line 3 .* leading 0"):
        analyze(states=tmp_path / "states.csv")


def test_groups_that_differ_only_in_letter_case_are_one(tmp_path, analysed):
    (tmp_path / "states.csv").write_text("group,sequence\nBot,0341\nbot,011\nBOT,02\n", "utf-8")
    assert list(analysed(states=tmp_path / "states.csv")["groups"]) == ["Bot"]


def test_the_report_opens_with_the_finding(tmp_path, analysed):
    analysed(states=PUBLISHED, out=tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.index("Mood varies most") < page.index("differ by more than chance") < page.index("<table>")


def test_smoothing_keeps_the_slow_movement_and_drops_the_fast():
    slow = np.sin(np.linspace(0, 2 * np.pi, 100, endpoint=False))
    assert np.abs(smoothed((slow + np.resize([1, -1], 100)).tolist()) - slow).mean() < 0.1
    assert smoothed([1, -1]) is None


@pytest.mark.parametrize("valences", [[], [1], [0] * 100, [3, -2, 0, 1, 1, -40, 2]])
def test_any_history_can_be_drawn(valences):
    assert Image.open(io.BytesIO(trajectory_png(valences))).size == (900, 450)
