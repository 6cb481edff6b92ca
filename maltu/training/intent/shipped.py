"""Builds the shipped weights from the project's own text: `python -m maltu.training.intent`."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from maltu.models.archive import Archive
from maltu.models.intent.acts import ACTS, GOAL_ACTS, Recogniser
from maltu.models.intent.limits import Limits
from maltu.models.intent.prediction import SYSTEM_ACTS
from maltu.models.intent.reader import ENCODING, WEIGHTS
from maltu.training.chats import Chat
from maltu.training.corpus import read_corpus
from maltu.training.intent.examples import Example, varied, written_examples
from maltu.training.intent.next_act import Case, Turn, cases, fit_predictor
from maltu.training.intent.recognition import Utterance, act_probabilities, fit_recogniser, utterances

_FULL_LINE = 3  # words
_SURE = 0.6
_BORROWED_WEIGHT = 0.4


def _ordinary_lines(first: Recogniser, lines: Sequence[Utterance]) -> Iterator[tuple[Utterance, str]]:
    """Full lines of the dialogues, labelled by a first recogniser. They show how much of chat is no trouble at all."""
    for line, row in zip(lines, act_probabilities(first, lines), strict=True):
        text, goals = line.analysis.text, row[: len(GOAL_ACTS)]
        if text.count(" ") + 1 >= _FULL_LINE and row[len(GOAL_ACTS) :].max() < _SURE:
            if text.endswith("?"):
                goals[GOAL_ACTS.index("statement")] = 0
            if goals.max() > _SURE * goals.sum():
                yield line, GOAL_ACTS[goals.argmax()]


def fit_shipped_recogniser(examples: list[Example], lines: Sequence[Utterance]) -> Recogniser:
    examples = varied(examples)
    messages, labels = utterances(example.text for example in examples), [example.act for example in examples]
    borrowed = list(_ordinary_lines(fit_recogniser(messages, labels, ACTS, embedding=1.0), lines))
    return fit_recogniser(
        messages + [line for line, _ in borrowed],
        labels + [act for _, act in borrowed],
        ACTS,
        weights=[1.0] * len(messages) + [_BORROWED_WEIGHT] * len(borrowed),
        min_rows=3,
        embedding=1.0,
    )


def corpus_lines(chats: Sequence[Chat]) -> list[Utterance]:
    return utterances(message.text for chat in chats for message in chat.messages)


def _merged(turns: list[Turn]) -> list[Turn]:
    """A run of lines is one turn, whose act is its question or request if it has one, and else its last."""
    runs = (list(run) for _, run in groupby(turns, key=lambda turn: turn.speaker))
    return [next((turn for turn in reversed(run) if turn.act in ("question", "request")), run[-1]) for run in runs]


def corpus_cases(chats: Sequence[Chat], lines: Sequence[Utterance], recogniser: Recogniser) -> list[list[Case]]:
    """For each chat, its turns as the recogniser labels them: with the other side's act, and with it unknown."""
    rows = iter(act_probabilities(recogniser, lines))
    result = []
    for chat in chats:
        found: list[Case] = []
        for _, messages in groupby(chat.messages, key=lambda message: message.time):
            turns = [
                Turn(message.sender, ACTS[row.argmax()], row.max() >= Limits().confidence)
                for message, row in zip(messages, rows, strict=False)
            ]
            if len({turn.speaker for turn in turns}) > 1:  # a dialogue with the bot has only the user's side
                turns = _merged(turns)
                found += cases(turns, ENCODING, ("question" if t.act == "question" else "statement" for t in turns))
            found += cases(turns, ENCODING, ["unknown"] * len(turns))
        result.append(found)
    return result


def rebuild() -> None:
    chats = read_corpus()
    lines = corpus_lines(chats)
    recogniser = fit_shipped_recogniser(written_examples(), lines)
    training = [case for found in corpus_cases(chats, lines, recogniser) for case in found]
    manifest = {"acts": ACTS, "system_acts": SYSTEM_ACTS, "text": "model-written", "labels": "model-labelled"}
    Archive(manifest, recogniser.to_arrays() | fit_predictor(training, ENCODING).to_arrays()).save(WEIGHTS)
