"""Writing an HTML page, in which every value stays text."""

from pathlib import Path

from jinja2 import Environment

from maltu.files import replacing


def render(template: Path, path: Path, **values: object) -> None:
    page = Environment(autoescape=True, trim_blocks=True).from_string(template.read_text("utf-8")).render(values)
    with replacing(path) as scratch:
        scratch.write_text(page.lstrip(), "utf-8", errors="replace")
