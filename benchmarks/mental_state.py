"""The shipped mental-state models on ordinary chat: python -m benchmarks.mental_state DATA [--show]"""

import sys
from collections import Counter
from itertools import chain
from pathlib import Path

from maltu.models.intent.acts import ACTS
from maltu.models.intent.reader import IntentReader, IntentState
from maltu.training.intent.evaluation import scores
from maltu.training.intent.examples import written_sessions
from maltu.training.intent.recipe import corpus_cases, corpus_lines, fit_shipped_predictor, session_cases
from maltu.training.intent.recognition import act_probabilities, utterances
from maltu.training.public_sets import read_set
from maltu.training.relationship.corpus import CHAT_AND_SCENES, read_corpus

FOLDS = 5


def ordinary_chats(folder):
    hulic = {}
    for row in read_set(folder, "hulic/dev.jsonl"):
        hulic.setdefault(row["group"], []).append(row["text"])
    return {
        "hulic": list(hulic.values()),
        "chatbot-data": [[row["text"]] for row in read_set(folder, "chatbot-data/all.jsonl")],
        "casino": [row["messages"] for row in read_set(folder, "casino/dev.jsonl")],
    }


def read_chats(reader, name, chats, show):
    messages = iter(utterances(chain(*chats)))
    states, foreseen, acts = Counter(), 0, Counter()
    for chat in chats:
        state, expected = IntentState(), None
        for text, message in zip(chat, messages, strict=False):
            intent = reader.read(state, *message)
            states[intent.state] += 1
            if expected:
                foreseen += intent.act == expected
                acts[intent.act] += 1
            expected = intent.next
            if show and intent.state != "neutral":
                print(" ", intent.state, intent.act, text)
    turns = states.total()
    print(f"{name}: {1 - states['neutral'] / turns:.2%} of {turns:,} not neutral {dict(states)}")
    if acts:
        print(f"  next act {foreseen / acts.total():.3f}, majority {max(acts.values()) / acts.total():.3f}")


def report(name, truth, answers):
    print(*scores(truth, {"majority": [Counter(truth).most_common(1)[0][0]] * len(truth), name: answers}), sep="\n")


def written_chats(reader):
    sessions = written_sessions()
    rows = act_probabilities(reader.recogniser, utterances(text for session in sessions for text in session.texts))
    truth = [act for session in sessions for act in session.acts]
    report("recogniser", truth, [ACTS[row.argmax()] for row in rows])

    chats = read_corpus(CHAT_AND_SCENES)
    corpus, by_session = corpus_cases(chats, corpus_lines(chats), reader.recogniser), session_cases(sessions)
    truth, answers = [], []
    for fold in range(FOLDS):
        predictor = fit_shipped_predictor(corpus, [each for n, each in enumerate(by_session) if n % FOLDS != fold])
        for case in chain(*by_session[fold::FOLDS]):
            probabilities = predictor.forward(case.columns)
            truth.append(case.act)
            answers.append(ACTS[probabilities.index(max(probabilities))])
    report("next act", truth, answers)


if __name__ == "__main__":
    reader = IntentReader()
    for name, chats in ordinary_chats(Path(sys.argv[1])).items():
        read_chats(reader, name, chats, "--show" in sys.argv)
    written_chats(reader)
