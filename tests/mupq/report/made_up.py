"""Records with made-up figures, and ways to read the tables that they give."""

import contextlib
import csv
import io
import itertools
import json
from datetime import UTC, datetime, timedelta
from html.parser import HTMLParser
from types import SimpleNamespace

from markdown_it import MarkdownIt
from msgspec.structs import replace

from mupq import cli, store
from mupq.catalog.primitives import OPERATIONS
from mupq.catalog.published import Published
from mupq.records import Call, Conditions, Record, Samples, Size

VIRTUAL = Conditions(
    "virtual", 24, "gcc 12.2", ("-O3", "-mthumb"), "aaaaaaaa", "cccccccc", "modelled", "dddddddd"
)
BOARD = {"platform": "stm32f4discovery", "cycles": "measured", "model_digest": ""}
FAST = {"clock_mhz": 168, "cycles": "estimated", "wait_states": 5}
AVR = {"platform": "virtual-atmega2560", "clock_mhz": 16, "stack_memory": "ram"}
PROFILE = [Call("top", -1, 1, 100), Call("small", 0, 2, 200), Call("large", 0, 1, 300)]
PROFILE += [Call("inner", 2, 7, 400)]
PUBLISHED = [
    Published("A slow paper", {"keypair": 8000, "encaps": 8000}, 2000),
    Published("A fast paper", {"keypair": 4000, "encaps": 1000}),
]
AWKWARD = [
    "=HYPERLINK(A1)",
    "+1",
    "-2;=3",
    "@SUM(1)",
    "<script>document.title='run'</script>",
    '"><img src=x onerror="document.title=1">',
    r"\input{missing}\end{tabular}",
    "a|b\\|c `d` *e* _f_ ~~g~~ [h](i) &amp; #",
    "[1ex] 50% $x^2$ & {a_b} ~ --",
    "{{ 7 * 7 }}",
    "Ångström 格子 🔑",
]

_times = (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=k) for k in itertools.count())


def record(scheme="toy", cycles=(1000,), stack=500, under=None, primitive="crypto_kem", **fields):
    """Each is newer than the last. The Nth operation takes N times the cycles and the stack."""
    operations = {
        name: Samples([n * count for count in cycles], n * stack, [(n * 10, 100)])
        for n, name in enumerate(OPERATIONS[primitive], 1)
    }
    usual = {
        "implementation": "m4",
        "time": next(_times),
        "conditions": replace(VIRTUAL, **(under or {})),
        "operations": operations,
        "size": Size(3000, 20, 100, 4321),
        "heap": 0,
        "bytes": {"pk": 330, "sk": 374, "ct": 346, "signature": 114},
    }
    return Record(format=1, primitive=primitive, scheme=scheme, **usual | fields)


def profiled(one, profile=PROFILE):
    one.operations["keypair"].profile = profile
    return one


def emulated(scheme="toy", platform="linux-armv7"):
    """As under qemu-user: 700 instructions for each operation, and no other figure."""
    under = {"platform": platform, "clock_mhz": 0, "cycles": "none"}
    operations = {name: Samples(instructions=[(700, 30)]) for name in OPERATIONS["crypto_kem"]}
    return record(scheme, under=under, implementation="neon", operations=operations, size=None)


def awkward(text):
    """With the text in every place where a user can put some."""
    one = record(
        text,
        under={"compiler": text, "flags": (text,), "platform": text, "source_digest": text},
        implementation=text,
        title=text,
        security=text,
        published=[Published(text, {"keypair": 10})],
        variable_time={text: text},
    )
    return profiled(one, [Call(text, -1, 1, 10)])


def saved(folder, *records):
    folder.mkdir(exist_ok=True)
    for one in records:
        store.save(one, folder)
    return folder


def convert(form, results, *more):
    """The command, in this process."""
    out, errors = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(errors):
        try:
            status = cli.main(["convert", form, "--results", str(results), *map(str, more)])
        except SystemExit as usage:
            status = usage.code
    return SimpleNamespace(status=status, out=out.buffer.getvalue().decode(), err=errors.getvalue())


def results_in(folder, *more):
    return json.loads(convert("json", folder, *more).out)["results"]


def sheet(text):
    return list(csv.reader(io.StringIO(text)))


class Page(HTMLParser):
    """Each table's headings, its rows, and the text that follows it."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.tables, self.headings, self.inside = set(), [], {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag in ("h1", "h2", "h3"):
            self.headings = {h: text for h, text in self.headings.items() if h < tag} | {tag: ""}
            self.inside = tag
        elif tag == "table":
            headings = [text.strip() for text in self.headings.values()]
            self.tables.append(SimpleNamespace(headings=headings, rows=[], after=""))
        elif tag == "tr":
            self.tables[-1].rows.append([])
        elif tag in ("td", "th"):
            self.tables[-1].rows[-1].append("")
            self.inside = "cell"

    def handle_endtag(self, tag):
        if tag in ("h1", "h2", "h3", "td", "th", "table"):
            self.inside = "after" if tag == "table" else None

    def handle_data(self, text):
        if self.inside == "cell":
            self.tables[-1].rows[-1][-1] += text
        elif self.inside == "after":
            self.tables[-1].after += text
        elif self.inside:
            self.headings[self.inside] += text

    def table(self, *headings):
        (found,) = (table for table in self.tables if set(headings) <= set(table.headings))
        return found


def rendered(markdown):
    """As GitHub shows it."""
    return Page(MarkdownIt().enable(["table", "strikethrough"]).render(markdown))
