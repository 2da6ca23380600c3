"""Plots as SVG. The same results give the same bytes."""

import contextlib
import io
import textwrap
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from xml.etree import ElementTree

from matplotlib import style, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from mupq.catalog.primitives import PRIMITIVES
from mupq.report import remarks
from mupq.report.comparison import records_to_beat
from mupq.report.results import Result
from mupq.report.table import Table, one_line, rounded

# These can be read on white and on black. In a page, its own colours take their places.
INK, GRID = "#757c86", "#8c939d"
BLUE, ORANGE, GREEN = "#3b82e0", "#dd7a1c", "#1f9d74"
PAGE_COLOURS = {INK: "muted", BLUE: "blue", ORANGE: "orange", GREEN: "green"}
_BY_NAME = {name: colour for colour, name in PAGE_COLOURS.items()}
PRIMITIVE_COLOURS = {name: _BY_NAME[primitive.colour] for name, primitive in PRIMITIVES.items()}
OPERATION_COLOURS = {
    "key generation": BLUE,
    "encapsulation, derivation or signing": ORANGE,
    "decapsulation or verification": GREEN,
}
MOST_LABELS = 150  # a plot with more points has no room for any
LABEL_SIZE = 8.5  # points, as are the offsets below
LABEL_PLACES = (
    *((side, across, up) for up in (0, 7, -7) for side, across in (("left", 6), ("right", -6))),
    ("center", 0, 9),
    ("center", 0, -9),
)

Point = tuple[float, float]


@contextlib.contextmanager
def styled(salt: str) -> Iterator[None]:
    inked = "text.color", "axes.labelcolor", "xtick.color", "ytick.color", "axes.edgecolor"
    settings = {
        **dict.fromkeys(inked, INK),
        "font.size": 9.5,
        "text.parse_math": False,  # a name may have dollar signs
        "svg.fonttype": "none",
        "svg.hashsalt": salt,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": GRID,
        "grid.alpha": 0.25,
    }
    with style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the reader's fonts draw the text
        yield


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    anonymous = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(text, format="svg", transparent=True, metadata=anonymous)
    return text.getvalue()


def _labels(results: Sequence[Result]) -> list[str]:
    """The scheme alone, where that leaves no doubt."""
    tuned = Counter(result.scheme for result in results if not result.is_portable)
    names = (r.name if r.is_portable or tuned[r.scheme] > 1 else r.scheme for r in results)
    return [one_line(name if len(name) < 40 else f"{name[:38]}…") for name in names]


def _write(axes: Axes, text: str, point: Point, offset: Point, side: str = "left") -> Text:
    unit = "offset points"
    return axes.annotate(
        text, point, offset, textcoords=unit, ha=side, va="center", size=LABEL_SIZE
    )


def _place_labels(axes: Axes, points: Sequence[Point], labels: Sequence[str]) -> None:
    """Labels the points in order, and leaves out a label that would cover something.
    The figure is 72 dpi, so its pixels are typographic points."""
    centres = axes.transData.transform(points)
    taken = [Bbox.from_bounds(x - 3.5, y - 3.5, 7, 7) for x, y in centres]
    for k, (point, (x, y), label) in enumerate(zip(points, centres, labels, strict=True)):
        width = 0.56 * LABEL_SIZE * len(label)
        for side, across, up in LABEL_PLACES:
            left = x + across - {"left": 0, "center": width / 2, "right": width}[side]
            box = Bbox.from_bounds(left, y + up - LABEL_SIZE / 2, width, LABEL_SIZE)
            if axes.bbox.x0 < box.x0 and box.x1 < axes.bbox.x1 and not box.count_overlaps(taken):
                _write(axes, label, point, (across, up), side).set_gid(f"label-{k}")
                taken.append(box)
                break


def _inline(svg: str, tips: Sequence[str], folders: Sequence[str]) -> str:
    """As part of a page: in its colours and font, at any width, with a tip for each point."""
    root = ElementTree.fromstring(svg)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.items()}
        for colour, name in PAGE_COLOURS.items():
            if colour in element.get("style", ""):
                element.set("style", element.attrib["style"].replace(colour, f"var(--{name})"))
    for group in root.iter("g"):
        name = group.attrib.pop("id", "")  # an id may occur only once in a page
        if name.startswith("label-"):
            group.set("data-folder", one_line(folders[int(name.removeprefix("label-"))]))
        if name == "points":
            group.set("class", "points")
            shapes = [
                e for child in group if child.tag != "defs" for e in child.iter() if e.tag != "g"
            ]
            for shape, tip, folder in zip(shapes, tips, folders, strict=True):
                shape.set("data-folder", one_line(folder))
                ElementTree.SubElement(shape, "title").text = one_line(tip)
    root.attrib = {"viewBox": root.attrib["viewBox"]}
    return ElementTree.tostring(root, encoding="unicode")


def _log_axis(axes: Axes, name: str, low: float, high: float) -> None:
    axes.set(**{f"{name}scale": "log", f"{name}lim": (low, high)})
    axis = getattr(axes, f"{name}axis")
    axis.set_major_locator(ticker.LogLocator(subs=(1,) if high / low > 300 else (1, 2, 5)))
    axis.set_major_formatter(lambda value, _: rounded(value))
    axis.set_minor_locator(ticker.NullLocator())


def trade_off(results: Sequence[Result], cost: Callable[[Result], int | None], name: str) -> str:
    """Total cycles against some bytes, for a page. Empty if no result has both."""
    shown = sorted((r for r in results if r.total_cycles and cost(r)), key=lambda r: r.is_portable)
    if not shown:
        return ""
    points = [(cost(r) or 0, r.total_cycles or 0) for r in shown]
    tips = [f"{r.name}: {y:,} cycles, {x:,} bytes" for r, (x, y) in zip(shown, points, strict=True)]
    colours = [PRIMITIVE_COLOURS[r.primitive] for r in shown]
    fills = ["none" if r.is_portable else c for r, c in zip(shown, colours, strict=True)]
    xs, ys = zip(*points, strict=True)
    with styled(f"{name} {shown[0].setting}"):
        figure = Figure((6, 5), dpi=72)
        axes = figure.add_axes((0.125, 0.1, 0.85, 0.88), xlabel=name, ylabel="Total cycles")
        axes.scatter(xs, ys, 34, facecolors=fills, edgecolors=colours, linewidths=1.2, gid="points")
        _log_axis(axes, "x", min(xs) / 1.7, max(xs) * 5)  # with room for labels
        _log_axis(axes, "y", min(ys) / 2, max(ys) * 2)
        axes.grid()
        if len(shown) <= MOST_LABELS:
            _place_labels(axes, points, _labels(shown))  # tuned code has the first choice
        return _inline(_svg(figure), tips, [result.name for result in shown])


def _share_bars(axes: Axes, results: Sequence[Result]) -> None:
    longest, colours = 1.0, list(OPERATION_COLOURS.values())
    for place, result in enumerate(results):
        figures = list(records_to_beat(result))
        for k, (name, ours, theirs, _) in enumerate(figures):
            y, share = place + 0.28 * (k - (len(figures) - 1) / 2), ours / theirs
            axes.barh(y, share, 0.22, color=colours[list(result.operations).index(name)])
            _write(axes, f"{rounded(ours)} against {rounded(theirs)}", (max(share, 1), y), (6, 0))
            longest = max(longest, share)
    axes.axvline(1, color=INK, linewidth=1, linestyle="--")
    axes.set(xlim=(0, 1.3 * longest), ylim=(max(len(results), 1) - 0.5, -0.5))
    axes.set_yticks(range(len(results)), _labels(results))
    axes.set_xticks([x for x in ticker.MaxNLocator(5).tick_values(0, longest) if x <= longest])
    axes.xaxis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def headliners(results: Sequence[Result]) -> list[Result]:
    """The fastest implementation of each scheme that has published figures."""
    schemes: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        if result.total_cycles and any(records_to_beat(result)):
            schemes.setdefault(result.folder[:2], []).append(result)
    return [min(rivals, key=lambda r: r.total_cycles or 0) for rivals in schemes.values()]


def headline(results: Sequence[Result]) -> str:
    """Our cycles as a share of the fewest that were published, for results of one setting."""
    shown = headliners(results)
    said = remarks.table_of(shown) if shown else Table([], [])
    small_print = one_line(" ".join(said.warnings + said.conditions))
    lines = textwrap.wrap(small_print, 132, break_on_hyphens=False)
    top, bottom = 0.62, 0.5 + 0.15 * len(lines)  # inches
    height = top + 0.5 * max(len(shown), 1) + bottom
    with styled("headline"):
        figure = Figure((8.4, height), dpi=72)
        left = 0.02 + 0.0105 * max(map(len, _labels(shown)), default=0)
        axes = figure.add_axes((left, bottom / height, 0.99 - left, 1 - (top + bottom) / height))
        _share_bars(axes, shown)
        title = "Cycles of our fastest code, as a share of the best known figure"
        figure.text(0.01, 1 - 0.22 / height, title, size=11.5, weight="bold")
        keys = [Patch(color=colour, label=name) for name, colour in OPERATION_COLOURS.items()]
        corner = 0, 1 - 0.27 / height
        figure.legend(handles=keys, ncols=3, frameon=False, loc="upper left", bbox_to_anchor=corner)
        figure.text(0.01, 0.1 / height, "\n".join(lines), size=8, va="bottom", linespacing=1.35)
        return _svg(figure)
