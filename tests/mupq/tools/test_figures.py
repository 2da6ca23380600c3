"""The committed figures match the code, and the command that writes them does its job."""

import re
import shutil

import pytest
from msgspec.structs import replace
from support import ROOT, full_unless, is_typical, toy_copy

from mupq import catalog, store
from mupq.build import Builder, Config
from mupq.errors import Cancelled, Failure
from mupq.measure import Measurement
from mupq.platforms import Virtual
from mupq.report.comparison import records_to_beat
from mupq.report.plots import headliners
from mupq.report.results import collect
from mupq.report.table import rounded
from mupq.rig import Rig
from mupq.store.digests import source_digest
from mupq.tools import figures
from mupq.tools.page_tables import Pages, Question

CURE = "run `make figures`, and commit what it writes"
TUNED = [folder for folder in figures.measured_folders(ROOT) if not folder.is_portable]
ABOUT = 'iterations = 3\n[[published]]\nsource = "A paper"\ncycles = { keypair = 50000 }\n'


def check_sources(top):
    records, asked = figures.recorded(top), figures.questions(top)
    digests = {key: record.conditions.source_digest for key, record in records.items()}
    assert digests == {key: source_digest(q.folder) for key, q in asked.items()}, CURE
    for key, record in records.items():
        assert record == figures.described(record, asked[key].folder), CURE
    for name, text in figures.tables(top).items():
        assert (top / name).read_text("utf-8") == text, f"{name}: {CURE}"
    plot = (top / figures.PLOT).read_text("utf-8")  # its bytes depend on matplotlib's version
    for result in headliners(collect(store.shipped(top))):
        for _, ours, theirs, _ in records_to_beat(result):
            assert f"{rounded(ours)} against {rounded(theirs)}" in plot, CURE


def check_figures(folder, record):
    again = Measurement(Rig(Virtual(), Builder(Config()), figures.TIMEOUT), folder, 24)
    if again.record.conditions.compiler != record.conditions.compiler:
        pytest.skip(f"the figures were taken with {record.conditions.compiler}")
    again.speed(1)
    again.stack()
    again.size()

    def first_round(one):
        operations = {name: (s.cycles[0], s.stack) for name, s in one.operations.items()}
        return operations, one.size, one.heap, one.conditions.flags

    assert first_round(again.record) == first_round(record), CURE


def test_the_committed_figures_are_of_these_sources():
    check_sources(ROOT)


@pytest.mark.slow
@pytest.mark.parametrize("folder", [full_unless(is_typical(f), f) for f in TUNED])
def test_the_committed_figures_are_what_the_code_takes(folder):
    if not (record := figures.recorded(ROOT).get(Question(folder).key)):
        pytest.skip("it has no figures, which the test of the sources reports")
    check_figures(folder, record)


def written(top):
    names = "benchmarks.md", "benchmarks.csv", figures.PLOT, store.FIGURES
    return [(top / name).read_bytes() for name in names]


@pytest.mark.slow
def test_figures_follow_the_sources_and_only_what_changed_is_measured(tmp_path, capfd):
    def update():
        figures.update(tmp_path)
        lines = capfd.readouterr().out.splitlines()
        return [line.split(maxsplit=2)[2] for line in lines if line.startswith("To measure")]

    scheme = tmp_path / "crypto_kem" / "toy"
    tuned, portable = toy_copy("sound/ref", scheme / "m4"), toy_copy("sound/ref", scheme / "ref")
    (scheme / "scheme.toml").write_text(ABOUT)
    assert len(update()) == 2
    check_sources(tmp_path)
    m4, ref = figures.recorded(tmp_path).values()
    assert (len(m4.operations["keypair"].cycles), m4.constant_time) == (3, "passed")
    assert (len(ref.operations["keypair"].cycles), ref.constant_time) == (1, "not checked")

    check_figures(catalog.Folder(tuned), m4)
    slower = replace(m4.operations["encaps"], cycles=[m4.operations["encaps"].cycles[0] + 1])
    with pytest.raises(AssertionError, match="make figures"):
        check_figures(
            catalog.Folder(tuned), replace(m4, operations=m4.operations | {"encaps": slower})
        )

    first = written(tmp_path)
    assert update() == [] and written(tmp_path) == first
    (portable / "note.h").write_text("")
    with pytest.raises(AssertionError, match="make figures"):
        check_sources(tmp_path)
    (portable / "wrong.c").write_text("not C")
    with pytest.raises(Failure, match="crypto_kem/toy/ref"):
        update()
    assert "does not build" in capfd.readouterr().err and written(tmp_path) == first
    (portable / "wrong.c").unlink()
    assert update() == ["crypto_kem/toy/ref on virtual (source_digest)"]
    (portable / "note.h").unlink()
    assert len(update()) == 1 and written(tmp_path) == first

    shutil.rmtree(portable)
    (scheme / "scheme.toml").write_text(f'security = "broken"\n{ABOUT}')
    assert update() == []
    check_sources(tmp_path)
    assert b"toy: broken" in written(tmp_path)[0] and b"| ref |" not in written(tmp_path)[0]


@pytest.mark.slow
def test_a_run_goes_on_where_it_was_interrupted(tmp_path, monkeypatch, capfd):
    def interrupted(work, question, benchmark=figures.Update._benchmark):
        if question.folder.scheme == "c":
            raise Cancelled
        return benchmark(work, question)

    first, *_ = (toy_copy("sound/ref", tmp_path / "crypto_kem" / name / "ref") for name in "abc")
    with pytest.raises(Failure, match="for want of figures of crypto_kem/b/ref"):
        figures.update(tmp_path, only=[catalog.Folder(first)])
    with monkeypatch.context() as patch, pytest.raises(Cancelled):
        patch.setattr(figures.Update, "_benchmark", interrupted)
        figures.update(tmp_path)
    figures.update(tmp_path)
    assert re.findall(r"Measured crypto_kem/(.)", capfd.readouterr().out) == ["a", "b", "c"]
    check_sources(tmp_path)


TEMPLATE = """{% macro toy() %}
| {{ ours("toy/m4").counts | n }} | {{ ours("toy/m4", mhz=168).counts["encaps"] | n }} |
| {{ called("toy/m4", "crypto_kem_keypair _ _") }} | {{ peer("toy", "paper").cycles | n(1e3, 1) }} |
{% endmacro %}
"""


def test_a_pages_tables_are_written_and_a_stale_one_is_noticed(tmp_path):
    folder = toy_copy("sound/ref", tmp_path / "crypto_kem/toy/m4")
    (folder.parent / "scheme.toml").write_text(ABOUT)
    (templates := tmp_path / "docs/tables").mkdir(parents=True)
    (templates / "toy.md.jinja").write_text(TEMPLATE)
    (tmp_path / "docs/schemes").mkdir()
    (page := tmp_path / "docs/schemes/toy.md").write_text(
        "Before\n<!-- table toy -->\nold<!-- end -->\nAfter"
    )
    figures.update(tmp_path)
    check_sources(tmp_path)
    (record,), text = store.shipped(tmp_path), page.read_text()
    assert f"{sum(record.operations['encaps'].cycles) // 3:,} /" in text and "| 50.0 |" in text
    assert text.startswith("Before") and text.endswith("After") and "old" not in text
    page.write_text(text.replace("50.0", "49.0"))
    with pytest.raises(AssertionError, match=r"toy.md: run `make figures`"):
        check_sources(tmp_path)
    pages = Pages(tmp_path, figures.recorded(tmp_path))
    cycles = record.operations["decaps"].cycles[0]
    assert pages.typed("toy/m4", "decaps", cycles) == ""
    with pytest.raises(Failure, match="measure them again"):
        pages.typed("toy/m4", "decaps", 1.01 * cycles)
