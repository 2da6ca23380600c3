"""Lays a plan out as files: the sources, a CMakeLists.txt and a README."""

from collections.abc import Iterator
from pathlib import Path

import jinja2

from mupq import digests, paths, store, version
from mupq.catalog import Folder
from mupq.errors import Failure
from mupq.export import units
from mupq.export.plan import Part, Plan
from mupq.export.units import COMMON
from mupq.report import as_markdown, remarks
from mupq.report.results import Result, collect

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.filters["text"] = as_markdown.escape


def _own_files(part: Part) -> list[Path]:
    api = units.closure(part.folder.path / "api.h") if part.has_nist_names else ()
    notices = (file for file in part.folder.path.iterdir() if file.name.startswith("LICEN"))
    return sorted({*part.files, *part.headers, *api, *filter(Path.is_file, notices)})


def _places(plan: Plan) -> dict[Path, Path]:
    """A file is shared only if every folder that has its name has the same text, so that an
    include finds what it found in the folder."""
    owners = [(file, part) for part in plan.parts for file in _own_files(part)]
    texts: dict[str, list[bytes]] = {}
    for file, part in owners:
        if file.parent == part.folder.path:
            texts.setdefault(file.name, []).append(file.read_bytes())
    places = {f: f.relative_to(paths.SOURCES) for unit in plan.common for f in unit.files}
    for file, part in owners:
        if file.is_relative_to(COMMON):
            places[file] = file.relative_to(paths.SOURCES)
        elif not file.is_relative_to(part.folder.path):
            raise Failure(f"{part.folder} includes {file}, which is outside the folder")
        else:
            name, same = file.relative_to(part.folder.path), texts.get(file.name, [])
            is_alike = len(set(same)) == 1 and not (COMMON / name).exists()
            home = "src/shared" if is_alike and len(same) > 1 else f"src/{part.name}"
            places[file] = Path("include" if is_alike and file in part.headers else home, name)
    return places


def _figures(folder: Folder) -> Result | None:
    """Those of benchmarks.md, if they are of this very code."""
    name = folder.primitive, folder.scheme, folder.implementation
    known = (result for result in collect(store.shipped(paths.SOURCES)) if result.folder == name)
    digest = digests.source_digest(folder)
    return next((result for result in known if result.conditions.source_digest == digest), None)


def _nist_headers(plan: Plan) -> dict[str, Part]:
    having = [part for part in plan.parts if part.has_nist_names]
    return {f"{part.folder.primitive if len(having) > 1 else 'api'}.h": part for part in having}


def files(plan: Plan) -> Iterator[tuple[Path, bytes]]:
    places, nist = _places(plan), _nist_headers(plan)
    yield from {place: file.read_bytes() for file, place in places.items()}.items()
    for licence in (paths.SOURCES / "LICENSE", *(paths.SOURCES / "LICENSES").iterdir()):
        yield licence.relative_to(paths.SOURCES), licence.read_bytes()
    for name, part in nist.items():
        text = TEMPLATES.get_template("nist.h.jinja").render(api=places[part.folder.path / "api.h"])
        yield Path("include", name), text.encode()
    figures = [result for part in plan.parts if (result := _figures(part.folder))]
    facts = {
        "plan": plan,
        "places": places,
        "nist": {part.name: name for name, part in nist.items()},
        "has_shared": any(place.parent == Path("src/shared") for place in places.values()),
        "figures": figures,
        "conditions": figures and remarks.describe(figures[0].setting),
        "version": version.described(),
    }
    for name in ("CMakeLists.txt", "README.md", "cortex-m4.cmake"):
        yield Path(name), TEMPLATES.get_template(f"{name}.jinja").render(facts).encode()
