"""Builds each folder's test, testvectors, speed, hashing and stack images into elf/ and bin/, with
pqm4's names, and runs none of them."""

import argparse
from pathlib import Path

from mupq import store
from mupq.build import Builder, make_name
from mupq.build.unused_settings import KINDS
from mupq.catalog import Folder
from mupq.commands import options as shared
from mupq.commands.batch import Batch, list_folders
from mupq.errors import UsageError
from mupq.rig import Rig
from mupq.system import console


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_selection(parser)
    shared.add_build(parser)
    add = parser.add_argument
    board = "the board to build for, which need not be attached (default: the Discovery)"
    add("-p", "--platform", type=shared.platform_name, help=board)
    rounds = "the number of rounds of the speed and hashing images (default: 1)"
    add("-i", "--iterations", type=shared.whole_number(), default=1, metavar="N", help=rounds)
    add("-u", "--uart", metavar="PORT", help="ignored, as nothing is flashed")
    shared.add_jobs(parser, "folders")


def run(options: argparse.Namespace) -> int:
    folders = shared.folders(options)
    if options.list:
        return list_folders(folders)

    def build(rig: Rig, folder: Folder) -> str:
        variables = {"MUPQ_ITERATIONS": str(options.iterations)}
        if not options.stack and rig.builder.config.stack != rig.platform.target.larger_stack:
            variables["STACK"] = ""  # make knows which images pqm4 gives a larger stack
        for kind, image in zip(KINDS, rig.builder.images(folder, *KINDS, **variables), strict=True):
            name = f"{make_name(folder)}_{kind}"
            store.write_whole(Path("elf", f"{name}.elf"), image.content)
            store.write_whole(Path("bin", f"{name}.bin"), image.flat()[1])
            store.write_whole(Path("bin", f"{name}.hex"), image.intel_hex())
        return ""

    rigs = {}
    for folder in folders:
        (platform,) = shared.platforms(options, [folder])
        if not platform.target.flash:
            raise UsageError(f"{platform.name} has no flash to build images for")
        builder = Builder(shared.config(options, platform.target), console.note)
        rigs[folder] = Rig(platform, builder, timeout=0, may_move=not options.stack)
    batch = Batch(options, rigs, folders)
    batch.run(build)
    return batch.finish()
