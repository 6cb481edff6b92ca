"""Words sorted by theme, so that an unseen 소맥 and 핸들 count as the drinking and driving that the model has seen."""

from functools import cache

from maltu.files import data_file, read_table
from maltu.language.lexicon import Lexicon
from maltu.language.types import Analysis, Language

TABLES = {language: data_file(__file__, f"themes_{language}.tsv") for language in ("ko", "en")}


@cache
def theme_names() -> list[str]:
    """Both languages share them, so each learns from the other's text."""
    return sorted({row[0] for path in TABLES.values() for row in read_table(path)})


@cache
def _lexicon(language: Language) -> Lexicon[int]:
    names, rows = theme_names(), read_table(TABLES[language])
    return Lexicon((pattern, names.index(theme)) for theme, *patterns in rows for pattern in patterns)


def themes_in(analysis: Analysis) -> set[int]:
    """Positions in `theme_names`."""
    return {hit[0] for hit in _lexicon(analysis.language).find(analysis)} if analysis.language else set()
