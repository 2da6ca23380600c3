"""Which pkm4 this is."""

import importlib.metadata
import json
import tomllib

from mupq.system import paths, process


def number() -> str:
    if paths.INSTALLED:
        return importlib.metadata.version("pkm4")
    project = tomllib.loads((paths.SOURCES / "pyproject.toml").read_text("utf-8"))["project"]
    return str(project["version"])


def commit() -> str:
    """Empty if it is not known. pip records it when it installs from a repository."""
    if paths.INSTALLED:
        origin = importlib.metadata.distribution("pkm4").read_text("direct_url.json") or "{}"
        return str(json.loads(origin).get("vcs_info", {}).get("commit_id", ""))[:12]
    if not ((paths.SOURCES / ".git").exists() and process.is_installed("git")):
        return ""
    options = "--always", "--abbrev=12", "--exclude=*", "--dirty= with changes"
    said = process.run(["git", "describe", *options], paths.SOURCES)
    return said.text.strip() if said.status == 0 else ""


def described() -> str:
    return f"{number()} (commit {known})" if (known := commit()) else number()
