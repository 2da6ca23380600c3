"""Draws |t| over the course of a call."""

from collections import Counter
from typing import IO

import numpy as np
from matplotlib import colormaps, ticker
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from mupq.board.campaigns import CHANNELS
from mupq.build.image import Image, plain_name
from mupq.report import plots
from mupq.workbench.leakage.campaign import Result

MOST_COLUMNS, MOST_FUNCTIONS = 1500, 9
UNDATED: dict[str, dict[str, None]] = {
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
    "png": {},
}


def _function(image: Image, address: int) -> str:
    symbol = image.function_at(address)
    return plain_name(symbol.name) if symbol else "unnamed code"


def draw(image: Image, name: str, result: Result, file: IO[bytes], form: str) -> None:
    """A column of a long trace has the greatest |t| of its rows, and the middle one's function."""
    rows = len(result.path)
    edges = np.linspace(0, rows, min(rows, MOST_COLUMNS) + 1).astype(int)
    peaks = np.maximum.reduceat(result.scores, edges[:-1] * len(CHANNELS))
    middles = result.path["address"][(edges[:-1] + edges[1:]) // 2]
    functions = np.array([_function(image, address) for address in middles.tolist()])
    top = 1.08 * max(result.peak, 1.5 * result.threshold)
    with plots.styled("leakage"):
        figure = Figure(figsize=(8, 3), layout="constrained")
        axes = figure.add_subplot()
        shown: list[Artist] = [
            axes.axhline(result.threshold, color=plots.INK, linestyle="--", linewidth=1)
        ]
        labels = [f"threshold, {result.threshold:.1f}"]
        axes.stairs(peaks, edges, fill=True, color=plots.BLUE)
        leaks = np.where(peaks > result.threshold, peaks, 0)
        axes.stairs(leaks, edges, fill=True, color=plots.ORANGE)
        axes.plot(
            ((edges[:-1] + edges[1:]) / 2)[leaks > 0], leaks[leaks > 0], ".", color=plots.ORANGE
        )
        for k, (function, _) in enumerate(Counter(functions.tolist()).most_common(MOST_FUNCTIONS)):
            band = np.where(functions == function, -0.06 * top, 0)
            shown.append(
                axes.stairs(
                    band, edges, fill=True, color=colormaps["Set2" if k < 8 else "Set1"](k % 8)
                )
            )
            labels.append(function)
        axes.set(xlim=(0, rows), ylim=(-0.06 * top, top), ylabel="greatest |t| of any channel")
        axes.set(xlabel="instructions, with one more for each further word that one moves")
        axes.set_title(f"{name}, {2 * result.count:,} traces", loc="left")
        axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:,.0f}"))
        axes.xaxis.set_major_locator(ticker.MaxNLocator(6, integer=True))
        figure.legend(shown, labels, loc="outside right upper", frameon=False)
        figure.savefig(
            file, format=form, dpi=150, transparent=form == "svg", metadata=UNDATED[form]
        )
