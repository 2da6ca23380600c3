"""Rivals, settings as columns, single functions, and pqm4's table as a baseline."""

import csv
import json
import re
import shutil
import subprocess

import pytest
from support import blocks, follow, pkm4, succeeds

PAPER, CALLS = (text for text in blocks("reports.md") if text.startswith("pkm4 "))
OPERATIONS = "Key Generation", "Encapsulation", "Decapsulation"
SPEEDS = ",".join(f"{o} [cycles] ({s})" for o in OPERATIONS for s in ("mean", "min", "max"))
TABLE = f"""\
Speed Evaluation,,,,,,,,,,
Key Encapsulation Schemes,,,,,,,,,,
Scheme,Implementation,{SPEEDS}
rlwe256 (10 executions),theirs,40000,39000,41000,50000,50000,50000,20000,20000,20000
other (10 executions),theirs,1,1,1,2,2,2,3,3,3
Memory Evaluation,,,,,,,,,,
Key Encapsulation Schemes,,,,,,,,,,
Scheme,Implementation,Key Generation [bytes],Encapsulation [bytes],Decapsulation [bytes],,,,,,
rlwe256,theirs,100,200,300,,,,,,
Hashing Evaluation,,,,,,,,,,
Key Encapsulation Schemes,,,,,,,,,,
rlwe256,theirs,1.5,2.5,3.5,,,,,,
Size Evaluation,,,,,,,,,,
Key Encapsulation Schemes,,,,,,,,,,
Scheme,Implementation,.text [bytes],.data [bytes],.bss [bytes],Total [bytes],,,,,
rlwe256,theirs,7000,0,0,7000,,,,,
"""


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    follow(PAPER, top := tmp_path_factory.mktemp("paper"))
    return top


def convert(top, *options):
    return succeeds("convert", *options, "--results", "paper", cwd=top).stdout


@pytest.mark.slow
def test_one_implementation_against_another(top):
    text = (top / "rivals.tex").read_text()
    assert r"\label{tab:speed-up-over-ref-key-encapsulation-schemes}" in text
    ref, m4 = (
        re.findall(rf"(?m)^rlwe256 & {name} & ([\d,]+) & (\S+)", text) for name in ("ref", "m4")
    )
    ((slow, one),), ((fast, factor),) = ref, m4
    ratio = int(slow.replace(",", "")) / int(fast.replace(",", ""))
    assert (one, factor) == (r"1.00$\times$", rf"{ratio:.2f}$\times$")
    assert re.search(r"(?s)by Function.*& rlwe\\_ntt & [\d,]+ & [\d,]+ & [\d.]+\$", text)
    assert not re.search("harness|randombytes &|board.._random", text)
    (pair,) = json.loads(convert(top, "json", "--against", "ref"))["comparison"]
    assert (pair["implementation"], pair["against"]) == ("m4", "ref") and pair["functions"]
    done = pkm4("convert", "md", "--results", top / "paper", "--against", "m5")
    assert done.returncode == 2 and "there are m4, ref" in done.stderr


def test_settings_as_columns(top):
    _, head, *rows = csv.reader(convert(top, "csv", "--columns").splitlines())
    assert [label[-3:] for label in head[3:5]] == ["-O3", "-Os"]
    results = json.loads(convert(top, "json"))["results"]
    means = [str(r["operations"]["decaps"]["cycles"]["mean"]) for r in results[:2]]
    assert ["rlwe256", "m4", "Decapsulation [cycles]", *means] in [row[:5] for row in rows]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
@pytest.mark.parametrize("name", ["rivals", "flags"])
def test_the_tables_compile(top, name):
    subprocess.run(["pdflatex", "-halt-on-error", name], cwd=top, check=True, capture_output=True)
    assert (top / f"{name}.pdf").exists()


def test_a_profiles_functions_reach_every_format(top):
    listed = json.loads(convert(top, "json"))["functions"]
    ntt = next(f for f in listed if (f["function"], f["operation"]) == ("rlwe_ntt", "encaps"))
    assert f"Encapsulation,rlwe_ntt,3,{ntt['cycles']}," in convert(top, "csv")
    assert f"| rlwe_ntt | 3 | {ntt['cycles']:,} |" in convert(top, "md")
    assert f"& rlwe\\_ntt & 3 & {ntt['cycles']:,} &" in convert(top, "latex")


def test_calls_before_and_after(tmp_path):
    said = follow(CALLS, tmp_path)
    before, after = re.findall(r"cycles: (\S+)", said)
    assert f"| x25519_public_key(32 bytes, 32 bytes) [cycles] | {before} | {after} |" in said
    assert "What differs from the baseline: the flags." in said
    for form in ("md", "csv", "latex", "json", "html"):
        assert (
            "(32 bytes, 32 bytes)" in pkm4("convert", form, "--results=after", cwd=tmp_path).stdout
        )


def test_pqm4s_table_as_a_baseline(top):
    (top / "benchmarks.csv").write_text(TABLE)
    said = convert(top, "md", "--baseline", "benchmarks.csv", "--against", "theirs")
    assert "| theirs | 40,000 | 1.00\N{MULTIPLICATION SIGN} | 50,000 |" in said
    assert "| 300 | 7,000 |" in said and "| rlwe256 | m4 | " in said
    assert "is from a Nucleo-L4R5ZI" in said and "--common checkout" in said
    assert "| other |" not in said
