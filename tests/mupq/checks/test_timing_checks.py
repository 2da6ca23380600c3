"""test.py --constant-time and --t-test, on folders with planted leaks."""

import math
import re

import pytest
from support import TOYS, pkm4, stored, toy_copy

from mupq.checks.t_test import welch

BUILDS = [(), ("-o", "size"), ("-l",), ("-o", "size", "-l"), ("-o", "debug")]


def line_with(text, file):
    return next(n for n, line in enumerate(file.read_text().splitlines(), 1) if text in line)


@pytest.mark.parametrize(
    ("name", "kind", "file", "culprit"),
    [
        ("rare", "branch", "planted.c", "0x12345678"),
        ("table", "address", "planted.c", "table[ss"),
        ("divides", "division", "planted.c", "/ modulus"),
        ("conditional", "branch", "planted.S", "ldreq"),
        ("laundered", "branch", "planted.c", "== 3"),
        ("neighbour", "branch", "planted.c", "ct[1]"),
    ],
)
def test_each_leak_is_reported_once_with_its_line(name, kind, file, culprit):
    folder = TOYS / "leaky" / name
    done = pkm4("test", "--constant-time", "-o", "debug", folder)
    assert done.returncode == 1
    line = line_with(culprit, folder / file)
    found = re.findall(r"secret-dependent (\w+) in (\w+) \((\S+)\)", done.stdout)
    assert found == [(kind, "planted", f"{file}:{line}")]


@pytest.mark.slow
@pytest.mark.parametrize("build", BUILDS, ids=" ".join)
def test_declarations_hold_and_leaks_show_at_every_level(build):
    sound = [TOYS / "sound" / name for name in ("ref", "declared", "declassified")]
    leaky = [TOYS / "leaky" / name for name in ("rare", "laundered", "neighbour")]
    done = pkm4("test", "--constant-time", *build, *sound, *leaky)
    assert len(re.findall(r"sound - \w+ SUCCESSFUL", done.stdout)) == 3, done.text
    assert done.stdout.count("secret-dependent branch") >= 3, done.text
    assert "Summary: 3 passed, 3 failed" in done.stdout
    assert "declared variable-time: count_down: it is planted" in done.stdout


def test_divisions_that_met_no_secret_are_listed_by_function(tmp_path):
    folder = toy_copy("leaky/divides", tmp_path / "crypto_kem/toy/m4")
    source = folder / "planted.c"
    source.write_text(source.read_text().replace("ss[0] /", "pk[0] /"))
    done = pkm4("test", "--constant-time", folder, TOYS / "sound/ref")
    assert done.returncode == 0
    assert re.findall("division instructions.*: (.*)", done.stdout) == ["planted (1)"]


def test_a_declaration_needs_a_reason(tmp_path):
    folder = toy_copy("sound/declared", tmp_path / "crypto_kem/toy/m4")
    (folder / "variable-time.toml").write_text('count_down = ""\n')
    done = pkm4("test", "--constant-time", folder)
    assert done.returncode == 1 and "declared without a reason" in done.stdout
    (folder / "variable-time.toml").unlink()
    assert "secret-dependent branch in count_down" in pkm4("test", "--constant-time", folder).stdout


def test_the_secret_key_is_secret_but_for_a_public_key_inside_it(tmp_path):
    folder = toy_copy("sound/ref", tmp_path / "crypto_kem/toy/m4")
    api, kem = (folder / "api.h").read_text(), (folder / "kem.c").read_text()
    (folder / "api.h").write_text(api.replace("SECRETKEYBYTES 32", "SECRETKEYBYTES 64"))
    kem = kem.replace("CRYPTO_SECRETKEYBYTES", "32")
    kem = kem.replace("sk, 32);\n    return", "sk, 32);\n    memcpy(sk + 32, pk, 32);\n    return")
    for index, status in ((32, 0), (31, 1)):
        loop = f"for (volatile int k = sk[{index}]; k; k--) {{}}\n    uint8_t pk["
        (folder / "kem.c").write_text(kem.replace("uint8_t pk[", loop))
        assert pkm4("test", "--constant-time", folder).returncode == status


def test_declassifying_costs_no_cycle(tmp_path):
    folder = toy_copy("sound/ref", tmp_path / "crypto_kem/toy/m4")
    source, counts = (folder / "kem.c").read_text(), []
    marked = source.replace("derive(ss, ct, pk);", "crypto_declassify(ss, 16); derive(ss, ct, pk);")
    for text in (source, f'#include "crypto_declassify.h"\n{marked}'):
        (folder / "kem.c").write_text(text)
        results = tmp_path / f"results{len(counts)}"
        assert pkm4("benchmarks", "-p", "virtual", "--results", results, folder).returncode == 0
        counts.append(stored(results)[0].operations["decaps"].cycles)
    assert counts[0] == counts[1]


def test_the_verdict_and_the_declarations_are_stored(tmp_path):
    folders = TOYS / "sound/declared", TOYS / "leaky/table"
    done = pkm4("benchmarks", "--constant-time", *folders, cwd=tmp_path)
    records = stored(tmp_path / "benchmarks")
    assert [(r.constant_time, r.variable_time) for r in records] == [
        ("failed", {}),
        ("passed", {"count_down": "it is planted"}),
    ]
    assert "count_down" in done.stdout


def test_the_t_test_catches_a_planted_leak_and_leaves_randombytes_out():
    done = pkm4(
        "test", "-p", "virtual", "--t-test", "20", TOYS / "leaky/weight", TOYS / "sound/ref"
    )
    assert done.returncode == 1
    assert "leaky - weight FAILED" in done.stdout and "sound - ref SUCCESSFUL" in done.stdout
    values = sorted(abs(float(t)) for t in re.findall(r"t = (\S+) ", done.stdout))
    assert values[:5] == [0] * 5 and values[5] > 4.5


def test_welch():
    assert welch([5, 5], [5, 5]) == 0
    assert welch([5, 5], [6, 6]) == -math.inf
    assert welch([1, 2, 3, 4], [2, 4, 6]) == pytest.approx(-1.5 / math.sqrt(5 / 12 + 4 / 3))
