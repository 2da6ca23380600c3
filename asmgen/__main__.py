"""python -m asmgen: writes every generated file, or those of some jobs."""

import argparse
import importlib
import pkgutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import asmgen
from asmgen.text import Job

ROOT = Path(__file__).resolve().parent.parent


def all_jobs() -> dict[str, Job]:
    """A package that generates files lists its jobs in a module `jobs`, as JOBS."""
    jobs: dict[str, Job] = {}
    for module in pkgutil.walk_packages(asmgen.__path__, "asmgen."):
        if module.name.endswith(".jobs"):
            jobs |= importlib.import_module(module.name).JOBS
    return jobs


def main() -> int:
    jobs = all_jobs()
    parser = argparse.ArgumentParser(prog="python -m asmgen", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"of: {', '.join(jobs)}")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if one is stale")
    options = parser.parse_args()
    if unknown := [name for name in options.jobs if name not in jobs]:
        parser.error(f"no job is called {unknown[0]}; there are {', '.join(jobs)}")

    stale = False
    with ProcessPoolExecutor() as pool:
        for files in [pool.submit(jobs[name]) for name in options.jobs or jobs]:
            for name, text in files.result().items():
                path = ROOT / name
                if path.exists() and path.read_text() == text:
                    continue
                stale = True
                print(f"{name} is stale: run make generate" if options.check else name)
                if not options.check:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_text(text)
    return int(stale and options.check)


if __name__ == "__main__":
    sys.exit(main())
