"""Writes the traces of one test as an .npz file, a piece at a time."""

import contextlib
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from mupq.board.campaigns import CHANNELS, Tracer
from mupq.errors import Failure
from mupq.system import console
from mupq.workbench.leakage.bench import Group, Inputs
from mupq.workbench.leakage.campaign import Campaign, Result

Arrays = dict[str, NDArray[Any]]


def _arrays(
    tracer: Tracer, result: Result, chosen: NDArray[np.intp], pair: tuple[Inputs, Inputs]
) -> Arrays:
    """Fixed and random traces take turns, so that any part of the file is a test too."""
    halves = list[Arrays]()
    for label, inputs in enumerate(pair):
        samples, outputs = tracer.samples(result.path, inputs.passed, inputs.seed, chosen)
        classes = np.full(len(samples), label, np.uint16)
        halves.append(
            {
                "traces": samples,
                "classes": classes,
                "secrets": inputs.secrets,
                "inputs": inputs.passed,
                "outputs": outputs,
            }
        )
    arrays = {}
    for name, fixed in halves[0].items():
        kind = np.int16 if name == "traces" else fixed.dtype  # as SCALib takes them
        arrays[name] = np.empty((2 * len(fixed), *fixed.shape[1:]), kind)
        arrays[name][0::2], arrays[name][1::2] = fixed, halves[1][name]
    return arrays


def _begin(file: IO[bytes], first: NDArray[Any], count: int) -> None:
    header = np.lib.format.header_data_from_array_1_0(first)
    np.lib.format.write_array_header_1_0(file, header | {"shape": (count, *first.shape[1:])})


def write(campaign: Campaign, result: Result, file: IO[bytes], directory: Path) -> None:
    """The very traces that were tested, for the first fixed secret or the one that leaks most."""
    chosen, count, tracer = np.flatnonzero(result.varies), result.count, campaign.bench.tracer()
    needed = 2 * count * (2 * len(chosen) + 4 * campaign.bench.input_bytes)
    if needed > (free := shutil.disk_usage(directory).free):
        raise Failure(f"the traces need {needed:,} bytes, and {free:,} are free; lower --traces")
    fixed = int(result.worst[result.scores.argmax()]) if result.leaks else 0
    pairs = zip(*(campaign.pieces(Group(k), range(count)) for k in (fixed, None)), strict=True)
    with zipfile.ZipFile(file, "w") as archive, contextlib.ExitStack() as stack:

        def member(name: str) -> IO[bytes]:
            return archive.open(f"{name}.npy", "w", force_zip64=True)

        # A ZIP file takes one member at a time, so the smaller arrays wait in files of their own.
        waiting = dict[str, IO[bytes]]()
        with member("traces") as traces, console.counter("export", 2 * count, "traces") as advance:
            for number, pair in enumerate(pairs):
                for name, array in _arrays(tracer, result, chosen, (pair[0], pair[1])).items():
                    if name != "traces" and name not in waiting:
                        waiting[name] = stack.enter_context(tempfile.TemporaryFile(dir=directory))
                    if number == 0:
                        _begin(waiting.get(name, traces), array, 2 * count)
                    waiting.get(name, traces).write(array.data)
                advance(2 * len(pair[0].passed))
        for name, spool in waiting.items():
            spool.seek(0)
            with member(name) as out:
                shutil.copyfileobj(spool, out)
        rows, channels = np.divmod(chosen, len(CHANNELS))
        columns: Arrays = {
            "rows": rows.astype(np.uint32),
            "addresses": result.path["address"][rows],
            "channels": channels.astype(np.uint8),
            "channel_names": np.array(CHANNELS),
        }
        for name, array in columns.items():
            with member(name) as out:
                np.lib.format.write_array(out, array)
