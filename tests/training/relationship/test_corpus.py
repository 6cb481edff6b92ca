from itertools import groupby

from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from maltu.training.relationship.corpus import read_corpus

CHATS = read_corpus()
DIALOGUES = [
    (chat.name[:2], " ".join(message.text for message in lines))
    for chat in CHATS
    for _, lines in groupby(chat.messages, lambda message: message.time)
]


def test_the_corpus_is_large_enough_and_every_speaker_is_labelled():
    languages = [language for language, _ in DIALOGUES]
    assert languages.count("ko") >= 2000
    assert languages.count("en") >= 600
    assert len(CHATS) >= 400
    assert all(message.sender in chat.labels for chat in CHATS for message in chat.messages)


def test_no_dialogue_is_a_near_duplicate_of_another():
    vectors = TfidfVectorizer(analyzer="char", ngram_range=(4, 4)).fit_transform(text for _, text in DIALOGUES)
    assert sparse.triu(vectors @ vectors.T, 1).max() < 0.3
