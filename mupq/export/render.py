"""The templates of the files that the exporter writes itself."""

import os
import re
import shlex
from pathlib import Path

import jinja2

from mupq.report import as_markdown

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.filters |= {
    "text": as_markdown.escape,
    "make": lambda word: shlex.quote(str(word)).replace("$", "$$").replace("#", r"\#"),
    "cmake": lambda word: re.sub(r'([\\"$;])', r"\\\1", str(word)).join('""'),
}


def rendered(template: str, **facts: object) -> bytes:
    return os.fsencode(TEMPLATES.get_template(f"{template}.jinja").render(facts))
