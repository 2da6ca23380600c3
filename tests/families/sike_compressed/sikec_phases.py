"""Prints the cycles by phase in docs/schemes/sike-compressed.md: means over the known answers 0 to
19.

PYTHONPATH=. .venv/bin/python tests/families/sike_compressed/sikec_phases.py p434 [m4stack]
"""

import functools
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from mupq.board import Board, Stop
from mupq.build import Builder, Config
from mupq.build.harness_job import Job
from mupq.catalog import Folder

RECORDS = 20
SAMPLE_CYCLES = 50_000

# A cycle belongs to the innermost of these functions that is running.
PHASES = {
    "sikec_lay_trail2": "own isogeny",
    "sikec_lay_trail3": "own isogeny",
    "sikec_pull_back2": "pull-back",
    "sikec_pull_back3": "pull-back",
    "sikec_compress2": "basis",
    "sikec_compress3": "basis",
    "sikec_pairings2": "pairings",
    "sikec_pairings3": "pairings",
    "sikec_log": "logarithms",
    "kernel3": "shared kernel",
    "read_claim": "shared kernel",
    "sikec_shared3": "shared isogeny",
    "follow_claim": "shared isogeny",
    "push_through_sender": "sender's isogeny",
    "sikec_confirm": "comparison",
}


OPERATIONS = {
    "keypair": "keypair",
    "encapsulate": "encaps",
    "decapsulate": "decaps",
}


def main(name, implementation="m4"):
    """Whole operations are counted exactly, and phases by sampling the call stack."""
    folder = Folder(Path(f"crypto_kem/sike{name}compressed/{implementation}").resolve())
    image, job = Builder(Config()).image(folder, "kat"), Job(RECORDS, clock_mhz=24)
    board, cycles, text = Board(image.content), defaultdict(Counter), b""
    board.write(job.address_in(image), job.encode(image.target))

    @functools.cache
    def function_at(address):
        return getattr(image.function_at(address), "name", "")

    since, operation, phase = 0, None, "other"
    while (event := board.run(SAMPLE_CYCLES)).stop == Stop.RUNNING:
        running = [function_at(address) for address in event.frames]
        if "main" in running:  # otherwise the list is cut short, deep in the last phase
            operation, phase = None, "other"
        operation = next((OPERATIONS[f] for f in running if f in OPERATIONS), operation)
        phase = next((PHASES[f] for f in running if f in PHASES), phase)
        cycles[operation][phase] += board.cycles - since
        since, text = board.cycles, text + board.take_serial()
    text += board.take_serial()
    for operation in OPERATIONS.values():
        counts = [int(n) / 1e6 for n in re.findall(rf"{operation} cycles:\s+(\d+)", text.decode())]
        assert abs(cycles[operation].total() / 1e6 - sum(counts)) < 0.002 * sum(counts)
        print(f"{operation}: {mean(counts):.2f} M, from {min(counts):.1f} to {max(counts):.1f}")
        for phase, count in cycles[operation].items():
            print(f"    {phase}: {count / RECORDS / 1e6:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
