"""Reads families/*/folders.toml, which declare the links of each implementation folder.

docs/internals/architecture.md describes the format.
"""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import msgspec

FOLDER = re.compile(r"crypto_\w+(/\w[\w.+-]*){2}")
NAME = re.compile(r"\w[\w.+-]*")

Entry = str | dict[str, str]  # "file", "@group", "@family/group" or {"name" = "file"}
Links = dict[Path, Path]  # from each link to its file, both from the top of the project


class DeclarationError(Exception):
    """A mistake in a folders.toml."""

    def __init__(self, family: str, problem: object) -> None:
        super().__init__(f"families/{family}/folders.toml: {problem}")


class Scheme(msgspec.Struct, forbid_unknown_fields=True):
    path: str
    folders: dict[str, list[Entry]]
    for_each: list[dict[str, str]] = msgspec.field(default_factory=lambda: [{}])


class Family(msgspec.Struct, forbid_unknown_fields=True):
    representative: list[str] = []  # the schemes that stand for the others in the quick tests
    groups: dict[str, list[Entry]] = {}
    schemes: list[Scheme] = []


def read_families(root: Path) -> dict[str, Family]:
    families = {}
    for path in sorted(root.glob("families/*/folders.toml")):
        try:
            declared = tomllib.loads(path.read_text("utf-8-sig"))
            families[path.parent.name] = msgspec.convert(declared, Family)
        except (ValueError, msgspec.ValidationError) as error:
            raise DeclarationError(path.parent.name, error) from None
    return families


def _filled(text: str, values: dict[str, str], family: str) -> str:
    try:
        return text.format_map(values)
    except (KeyError, ValueError) as error:
        raise DeclarationError(family, f"for_each cannot fill in {text}: {error}") from None


def _files(
    families: dict[str, Family],
    family: str,
    entries: list[Entry],
    values: dict[str, str],
    within: tuple[str, ...] = (),
) -> Iterator[tuple[str, Path]]:
    """The name and the file of each link. `within` are the groups that led to these entries."""
    for entry in entries:
        if isinstance(entry, str) and entry.startswith("@"):
            owner, _, group = entry[1:].rpartition("/")
            owner = owner or family
            if owner not in families or group not in families[owner].groups:
                raise DeclarationError(family, f"there is no group {entry}")
            if (full_name := f"{owner}/{group}") in within:
                raise DeclarationError(family, f"the group {entry} includes itself")
            members = families[owner].groups[group]
            yield from _files(families, owner, members, values, (*within, full_name))
            continue
        named = {Path(entry).name: entry} if isinstance(entry, str) else entry
        for name_pattern, file_pattern in named.items():
            name, file = (_filled(text, values, family) for text in (name_pattern, file_pattern))
            if not all(map(NAME.fullmatch, [name, *file.split("/")])):
                raise DeclarationError(
                    family, f"{name} = {file} is not a plain name for a file inside this family"
                )
            yield name, Path("families", family, file)


def declared_links(root: Path) -> Links:
    families = read_families(root)
    links: Links = {}
    owners: dict[str, str] = {}
    for family, declared in families.items():
        for folder, entries, values in _folders(family, declared):
            if folder in owners:
                raise DeclarationError(family, f"{owners[folder]} has already declared {folder}")
            owners[folder] = family
            for name, file in _files(families, family, entries, values):
                if (first := links.setdefault(Path(folder, name), file)) != file:
                    raise DeclarationError(family, f"{folder}/{name} is both {first} and {file}")
    return links


def representatives(root: Path) -> set[str]:
    """The folders of each family's representative schemes."""
    found = set()
    for family, declared in read_families(root).items():
        folders = [folder for folder, *_ in _folders(family, declared)]
        for scheme in declared.representative:
            if not (own := {folder for folder in folders if folder.split("/")[1] == scheme}):
                raise DeclarationError(
                    family, f"its representative {scheme} is none of its schemes"
                )
            found |= own
    return found


def _folders(family: str, declared: Family) -> Iterator[tuple[str, list[Entry], dict[str, str]]]:
    for scheme in declared.schemes:
        for values in scheme.for_each:
            for implementation, entries in scheme.folders.items():
                folder = f"{_filled(scheme.path, values, family)}/{implementation}"
                if not FOLDER.fullmatch(folder):
                    raise DeclarationError(
                        family, f"{folder} is not <primitive>/<scheme>/<implementation>"
                    )
                yield folder, entries, values
