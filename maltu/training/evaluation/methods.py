"""Kim and Kwon's eight feature sets, and the accuracies that they report."""

from maltu.features.content import CONTENT
from maltu.features.context import CONTEXT

DECLARED = ("declared_gender", "declared_age", "declared_homogeneity")
INFERRED = ("inferred_gender", "inferred_age", "inferred_homogeneity")

METHODS = {
    "1": ("profile", DECLARED),
    "2": ("context", CONTEXT),
    "3": ("content", CONTENT),
    "4": ("profile + context", DECLARED + CONTEXT),
    "5": ("profile + content", DECLARED + CONTENT),
    "6": ("context + content", CONTEXT + CONTENT),
    "7": ("all, declared profile", DECLARED + CONTEXT + CONTENT),
    "8": ("all, inferred profile", INFERRED + CONTEXT + CONTENT),
}
MALTU = "maltu"
CLASSIFIERS = ("forest", "knn", "bayes", "logistic")

# On the paper's private corpus with random folds, in the order of CLASSIFIERS.
PAPER_ACCURACY = {
    "1": (0.5439, 0.4279, 0.5122, 0.4943),
    "2": (0.4630, 0.4423, 0.4383, 0.4428),
    "3": (0.6497, 0.6023, 0.4294, 0.5942),
    "4": (0.6480, 0.6105, 0.5561, 0.5596),
    "5": (0.7544, 0.7162, 0.4479, 0.6606),
    "6": (0.6676, 0.5931, 0.4473, 0.5930),
    "7": (0.8156, 0.7746, 0.4739, 0.6832),
    "8": (0.7340, 0.6716, 0.4583, 0.6220),
}
# Each regression's features, and the paper's adjusted McFadden R².
REGRESSIONS = {
    "content": (CONTENT, 0.165),
    "content + context": (CONTENT + CONTEXT, 0.167),
    "content + context + profile": (CONTENT + CONTEXT + DECLARED, 0.331),
}


def description(method: str) -> str:
    return "Maltu" if method == MALTU else f"{method} {METHODS[method][0]}"
