"""What people say of their own age: a number, a school year, retirement, grandchildren."""

from functools import cache

from maltu.files import data_file
from maltu.language.signs import Signs
from maltu.language.types import Analysis, Language


@cache
def _signs(language: Language) -> Signs:
    return Signs(data_file(__file__, f"ages_{language}.tsv"), language, spaced=True)


def stated_ages(analysis: Analysis) -> list[str]:
    """The age bands that the writer may be in by their own account; none if the message does not say."""
    found = _signs(analysis.language).find(analysis.text) if analysis.language else []
    return found[0].split() if found else []
