"""Measures how fast a KEM's decapsulation is traced, and how fast its instructions are skipped:
python -m mupq.tools.campaign_speed FOLDER. The times are the processor's, with one thread."""

import argparse
import sys
import time

from mupq import cli, workbench
from mupq.workbench import faults
from mupq.workbench.leakage import Experiment, Output, Secret
from mupq.workbench.leakage.bench import Bench
from mupq.workbench.leakage.campaign import Campaign

ROOM = 8192  # for a key, a ciphertext or a shared secret
TRACES, LAST_PERCENT = 512, 5


def main() -> int:
    parser = argparse.ArgumentParser("python -m mupq.tools.campaign_speed", description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", help="a KEM, as scheme/implementation")
    library = workbench.open_folder(parser.parse_args().folder)
    pk, sk, ct, ss = (bytearray(ROOM) for _ in range(4))
    library.call("crypto_kem_keypair", pk, sk)
    library.call("crypto_kem_enc", ct, ss, pk)

    start = time.process_time()
    skipping = faults.Campaign(library.image, "crypto_kem_dec", [ss, ct, sk])
    report = skipping.run(faults.Choice(final_percent=LAST_PERCENT))
    rate = report.totals.total() / (time.process_time() - start)
    print(f"{rate:8,.0f} skips a second, in the last {LAST_PERCENT}%", flush=True)

    start = time.process_time()
    experiment = Experiment("crypto_kem_dec", Output(ROOM), Secret(ROOM, shares=1), sk)
    bench = Bench(library.image, experiment, seed=0, limit=10**9)
    result = Campaign(bench).run(2 * TRACES)
    rate = result.traced / (time.process_time() - start)
    print(f"{rate:8,.0f} traces a second, with their t-tests")
    print(f"{rate * report.executed / 1e6:8,.0f} M traced instructions a second")
    return 0


if __name__ == "__main__":
    sys.exit(cli.status_of(main))
