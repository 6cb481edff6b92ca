"""English has no speech levels in its grammar, so courtesies and slang stand in for them."""

from collections import Counter
from functools import cache

from maltu.files import data_file, read_table
from maltu.language.english.morphemes import split
from maltu.language.types import Analysis, SpeechLevel


@cache
def _cues() -> dict[str, list[tuple[list[str], str]]]:
    """By first word: the whole cue and its level."""
    cues: dict[str, list[tuple[list[str], str]]] = {}
    for name, phrases in read_table(data_file(__file__, "formality.tsv")):
        for phrase in phrases.split(","):
            # A clitic is only split off a word, so one is lent to it.
            words = [word.form for word in split(f"x{phrase}" if phrase[0] == "'" else phrase)][phrase[0] == "'" :]
            cues.setdefault(words[0], []).append((words, name))
    return cues


def level(analysis: Analysis) -> SpeechLevel:
    forms, cues = analysis.forms, _cues()
    found = [
        name
        for start, form in enumerate(forms)
        if form in cues
        for words, name in cues[form]
        if forms[start : start + len(words)] == words
    ]
    if not found:
        return "none"
    counts = Counter(found)
    # A tie goes to courtesy: wrongly turning casual offends more than wrongly staying polite.
    if counts["casual"] > counts["formal"] + counts["polite"]:
        return "casual"
    return "formal" if counts["formal"] and not counts["casual"] else "polite"
