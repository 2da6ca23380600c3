"""Compares each folder's outputs with those of its scheme's portable implementation, which runs on
the host. If you select only one scheme, its test vectors are printed too."""

import argparse

from mupq.catalog import Folder
from mupq.checks import vectors
from mupq.checks.verdict import Verdict
from mupq.commands import options as shared
from mupq.commands.batch import Batch, list_folders
from mupq.rig import Rig, time_estimate
from mupq.system import console


def _seed(text: str) -> bytes:
    try:
        if 0 < len(seed := bytes.fromhex(text.removeprefix("0x"))) <= vectors.SEED_BYTES:
            return seed
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected 1 to {vectors.SEED_BYTES} bytes in hexadecimal")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    rounds = "the number of rounds (default: 2, or 12 for signatures, as in pqm4)"
    add("--count", type=shared.whole_number(1, 100_000), metavar="N", help=rounds)
    add("--seed", type=_seed, metavar="HEX", help="the seed for the random bytes (default: pqm4's)")
    shared.add_shared(parser, "ignored, as in pqm4; use --count instead")


def run(options: argparse.Namespace) -> int:
    folders = shared.folders(options)
    if options.list:
        return list_folders(folders)
    one_scheme, texts = len({folder.scheme for folder in folders}) == 1, set[str]()

    def compare(rig: Rig, folder: Folder) -> Verdict:
        text, verdict = vectors.agreed_text(rig, folder, options.count, options.seed)
        if one_scheme and text not in texts:
            texts.add(text)
            console.say(text)
        return verdict

    batch = Batch(options, shared.rigs(options, folders), folders)
    time_estimate.announce(
        batch.rigs,
        lambda f: [time_estimate.Run(options.count or vectors.USUAL_ROUNDS[f.primitive])],
    )
    batch.run(compare)
    return batch.finish()
