"""How related the seven emotions are, from pretrained word embeddings."""

import numpy as np

from maltu.features.grams import morpheme_bucket
from maltu.files import data_file, read_table
from maltu.language.types import Language
from maltu.models.reading import EMOTIONS
from maltu.training.word_vectors import word_vectors


def relatedness(language: Language) -> list[list[float]]:
    """The cosines between the mean vectors of each emotion's names."""
    buckets, vectors = word_vectors()
    rows = read_table(data_file(__file__, "emotion_names.tsv"))
    names = {emotion: words.split() for row_language, emotion, words in rows if row_language == language}
    wanted = [[morpheme_bucket(*word.split("/")) for word in names[emotion]] for emotion in EMOTIONS]
    centres = np.array([vectors[np.isin(buckets, words)].mean(axis=0) for words in wanted], np.float64)
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    matrix: list[list[float]] = (centres @ centres.T).round(3).tolist()
    return matrix
