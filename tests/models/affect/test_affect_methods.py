"""The published methods, against figures worked out from the papers."""

import pytest

from maltu.language.analysis import analyse
from maltu.models.affect.emotions import Experience, update_window
from maltu.models.affect.lenna import Lenna, Perceptron

INPUTS = [(0, 0), (0, 1), (1, 0), (1, 1)]
STATES = ["stress", "excitement", "depression", "calm"]
RELATEDNESS = [[1, 0.6, 0.2], [0.6, 1, 0.4], [0.2, 0.4, 1]]


def test_the_perceptron_nears_its_targets_in_a_thousand_epochs():
    perceptron = Perceptron()
    assert [perceptron.output(*pair) for pair in INPUTS] == pytest.approx([0.047, 0.496, 0.746, 0.983], abs=0.002)


@pytest.mark.parametrize("seed", range(20))
def test_every_state_decodes_by_epoch_180(seed):
    perceptron = Perceptron(180, seed=seed)
    assert [perceptron.state(*pair) for pair in INPUTS] == STATES


def test_the_papers_fixed_bias_reads_stress_as_excitement():
    perceptron = Perceptron(learn_bias=False)
    assert [perceptron.output(*pair) for pair in INPUTS] == pytest.approx([0.574, 0.616, 0.866, 0.885], abs=0.002)
    assert perceptron.state(0, 0) == "excitement"


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("I am fed up", "stress"),
        ("anxiety", "stress"),
        ("anxious", "depression"),
        ("taken aback", "depression"),
        ("pleased", "calm"),
        ("not happy", "excitement"),
        ("wake up", "depression"),
        ("look at me", "depression"),
        ("", "depression"),
        ("너무 짜증나", "stress"),
        ("오늘 행복해", "excitement"),
        ("외로워요", "depression"),
        ("마음이 차분해", "calm"),
    ],
)
def test_lenna_1_follows_its_vocabulary_and_otherwise_its_priors(text, state):
    assert Lenna(1).next_state("neutral", analyse(text)) == state


@pytest.mark.parametrize(
    ("previous", "text", "state"),
    [
        ("neutral", "a wonderful meal", "calm"),
        ("neutral", "not happy", "stress"),
        ("neutral", "the bus is here", "neutral"),
        ("excitement", "the bus is here", "calm"),
        ("stress", "the bus is here", "depression"),
    ],
)
def test_lenna_2_takes_valence_from_polarity_and_keeps_it_at_zero(previous, text, state):
    assert Lenna(2).next_state(previous, analyse(text)) == state


@pytest.mark.parametrize(
    ("expressed", "experienced"),
    [([0.5, 0.3, 0.2], [0.5362, 0.2872, 0.1767]), ([0.75, 0.25, 0], [0.8023, 0.1977, 0])],
)
def test_experienced_emotions_follow_the_papers_equations(expressed, experienced):
    assert Experience(RELATEDNESS, pseudo_count=0)(expressed) == pytest.approx(experienced, abs=5e-5)


def test_the_pseudo_count_lets_a_related_emotion_be_felt_unexpressed():
    felt = Experience(RELATEDNESS)([1, 0, 0])
    assert felt[0] > felt[1] > felt[2] > 0
    assert sum(felt) == pytest.approx(1)


def test_a_negative_cosine_gives_no_negative_probability():
    assert min(Experience([[1, -0.5], [-0.5, 1]])([0.9, 0.1])) > 0


def test_the_window_pools_ten_minutes():
    window = []
    assert update_window(window, 0, None) is None
    assert update_window(window, 0, [3, 0]) == [1, 0]
    assert update_window(window, 300, [0, 1]) == [0.75, 0.25]
    assert update_window(window, 601, None) == [0, 1]
    assert update_window(window, 901, None) is None
