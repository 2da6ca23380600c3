"""python -m asmgen: writes the generated files, and the links that the families declare."""

import argparse
import importlib
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from asmgen import changes, folders
from asmgen.changes import Change
from asmgen.text import Job

ROOT = Path(__file__).resolve().parent.parent


def packages() -> list[str]:
    """A package that generates files lists its jobs in a module `jobs`, as JOBS."""
    home = ROOT / "asmgen"
    return sorted(".".join(path.parent.relative_to(home).parts) for path in home.rglob("jobs.py"))


def jobs_of(package: str) -> dict[str, Job]:
    return dict(importlib.import_module(f"asmgen.{package}.jobs").JOBS)


def all_jobs() -> dict[str, Job]:
    jobs: dict[str, Job] = {}
    for package in packages():
        for name, job in jobs_of(package).items():
            if name in jobs:
                sys.exit(f"asmgen/{package}/jobs.py: another package has a job called {name}")
            jobs[name] = job
    return jobs


def jobs_called(name: str) -> dict[str, Job] | None:
    """A package's name means all its jobs, and imports no other package's."""
    if name in packages():
        return jobs_of(name)
    if job := all_jobs().get(name):
        return {name: job}
    if (ROOT / "families" / name / "folders.toml").is_file():
        return {}
    return None


def needed_changes(jobs: dict[str, Job], are_all: bool) -> Iterator[Change]:
    """The links come last, so that their files have been written by then."""
    links = folders.declared_links(ROOT)
    written: set[str] = set()
    with ProcessPoolExecutor() as pool:
        for files in [pool.submit(job) for job in jobs.values()]:
            written.update(files.result())
            yield from changes.of_files(ROOT, files.result())
    if are_all:
        yield from changes.of_leftovers(ROOT, written)
    yield from changes.of_links(ROOT, links)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m asmgen", description=__doc__)
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "jobs",
        nargs="*",
        default=[],
        metavar="JOB",
        help=f"one job, or all those of a package: {', '.join(packages())}",
    )
    which.add_argument("--links", action="store_true", help="run no job; see to the links alone")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if one is stale")
    options = parser.parse_args()

    are_all = not options.jobs and not options.links
    jobs = all_jobs() if are_all else {}
    for name in options.jobs:
        if (called := jobs_called(name)) is None:
            known = ", ".join(sorted({*packages(), *all_jobs()}))
            parser.error(f"no job is called {name}; there are {known}")
        jobs |= called

    failed = False
    try:
        for change in needed_changes(jobs, are_all):
            if change.repair and not options.check:
                change.repair()
                print(change.path)
            else:
                failed = True
                advice = ": run make generate" if change.repair else ""
                print(f"{change.path} {change.problem}{advice}")
    except folders.DeclarationError as error:
        sys.exit(str(error))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
