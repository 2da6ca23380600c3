"""How the time and memory of convert_benchmarks.py grow with the number of stored results.

    .venv/bin/python tests/mupq/report/scaling.py [COUNT...]

Each result is of a scheme of its own, with published figures, which gives the largest output.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
sys.path.insert(0, str(ROOT))

from made_up import PUBLISHED, record, saved  # noqa: E402

from mupq import report  # noqa: E402


def cost(*arguments):
    command = [sys.executable, "-m", "mupq", "convert", *map(str, arguments)]
    child = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss // 1024} MiB"


def main(counts):
    print("| Results |", " | ".join(report.FORMATS), "| md --baseline |")
    print("| ---: " * (len(report.FORMATS) + 2) + "|")
    for count in counts:
        with tempfile.TemporaryDirectory() as scratch:
            for k in range(count):
                about = {"security": "broken", "published": PUBLISHED}
                saved(Path(scratch), record(f"scheme{k}", range(k + 1, k + 11), **about))
            costs = [cost(form, "--results", scratch) for form in report.FORMATS]
            costs.append(cost("md", "--results", scratch, "--baseline", scratch))
        print(f"| {count:,} |", " | ".join(costs), "|", flush=True)


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [2500, 5000, 10_000])
