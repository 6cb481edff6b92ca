"""The act recogniser and the next-act predictor, from the project's own text."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path

from maltu.exports.chats import Chat
from maltu.models.archive import Archive
from maltu.models.intent.acts import ACTS, GOAL_ACTS, Recogniser
from maltu.models.intent.limits import Limits
from maltu.models.intent.prediction import SYSTEM_ACTS, Predictor
from maltu.models.intent.reader import ENCODING, WEIGHTS
from maltu.training import word_vectors
from maltu.training.intent.examples import Example, Session, varied, written_examples, written_sessions
from maltu.training.intent.next_act import Case, Turn, cases, fit_predictor
from maltu.training.intent.recognition import Utterance, act_probabilities, fit_recogniser, utterances
from maltu.training.recipe import Recipe, files
from maltu.training.relationship.corpus import CHAT_AND_SCENES, read_corpus

_FULL_LINE, _LONG_LINE = 3, 7  # words
_ORDINARY = 0.1
_SURE = {"statement": 0.5, "request": 0.8, "question": 0.97}  # for a line without a question mark
_JOINED_SHARE = 0.6
_BORROWED_WEIGHT = 0.4
_SESSION_REPEATS = 25  # people take turns with a bot otherwise than with each other, and these chats are few


def _ordinary_lines(first: Recogniser, lines: Sequence[Utterance]) -> Iterator[tuple[Utterance, str]]:
    """Full lines of the dialogues, labelled by a first recogniser. They show how much of chat is no trouble at all."""
    for line, row in zip(lines, act_probabilities(first, lines), strict=True):
        text, goals = line.analysis.text, row[: len(GOAL_ACTS)]
        if text.count(" ") + 1 >= _FULL_LINE and (goals.sum() > _ORDINARY or text.count(" ") >= _LONG_LINE):
            act = GOAL_ACTS[goals.argmax()]
            if text.endswith("?"):
                yield line, "request" if act == "request" else "question"
            elif goals.max() > _SURE[act] * goals.sum():
                yield line, act


def _long_messages(lines: Sequence[tuple[Utterance, str]]) -> list[tuple[Utterance, str]]:
    """Chat lines are short, so some are joined to the statements before them. The last sentence gives the act."""
    chance = random.Random(0)
    joined: list[tuple[str, str]] = []
    said: list[str] = []
    for (analysis, _), act in lines:
        if said and chance.random() < _JOINED_SHARE:
            text = chance.choice((" ", ". ")).join([*said[-chance.randint(1, 2) :], analysis.text])
            joined.append((text + ("." if act == "statement" and chance.random() < 0.5 else ""), act))
        said = [*said[-1:], analysis.text] if act == "statement" else []
    return list(zip(utterances(text for text, _ in joined), (act for _, act in joined), strict=True))


def fit_shipped_recogniser(examples: list[Example], lines: Sequence[Utterance]) -> Recogniser:
    examples = varied(examples)
    messages, labels = utterances(example.text for example in examples), [example.act for example in examples]
    borrowed = list(_ordinary_lines(fit_recogniser(messages, labels, ACTS, embedding=1.0), lines))
    borrowed += _long_messages(borrowed)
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


def session_cases(sessions: Sequence[Session]) -> list[list[Case]]:
    """Likewise for the written chats with a bot, whose acts are given."""
    result = []
    for _, acts, replies in sessions:
        turns = [Turn("user", act) for act in acts]
        result.append([*cases(turns, ENCODING, replies), *cases(turns, ENCODING, ["unknown"] * len(turns))])
    return result


def fit_shipped_predictor(corpus: Sequence[list[Case]], sessions: Sequence[list[Case]]) -> Predictor:
    return fit_predictor(list(chain(*corpus, *[*sessions] * _SESSION_REPEATS)), ENCODING)


def _fit(_: Path) -> Archive:
    chats = read_corpus(CHAT_AND_SCENES)  # from chat alone, the predictor expects too few questions
    lines = corpus_lines(chats)
    recogniser = fit_shipped_recogniser(written_examples(), lines)
    predictor = fit_shipped_predictor(corpus_cases(chats, lines, recogniser), session_cases(written_sessions()))
    manifest = {"acts": ACTS, "system_acts": SYSTEM_ACTS, "text": "model-written", "labels": "model-labelled"}
    return Archive(manifest, recogniser.to_arrays() | predictor.to_arrays())


RECIPE = Recipe(WEIGHTS, _fit, [*files("training/intent/data/*.tsv"), *CHAT_AND_SCENES, word_vectors.WEIGHTS])
