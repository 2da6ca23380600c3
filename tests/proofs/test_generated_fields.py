"""What asmgen.field writes is proved by the claims that it writes, and a fault in it is not."""

import subprocess
import sys

import pytest
from proof_support import planted
from support import ROOT, full_unless, pkm4

from proofs import checking
from proofs.claims.montgomery import Field

pytestmark = pytest.mark.slow

P251 = 5 * 2**248 - 1
MODULI = [
    full_unless(True, "5*2^248-1", "", 13),
    full_unless(True, "2^112*3^99-1", "--compact", 13),  # lazy
    full_unless(True, "2^192-2^64-1", "--no-fp2", 7),  # it fills its words
    full_unless(True, "3^127", "", 7),  # neither prime nor of any special form
    full_unless(False, "2^256-2^224+2^192+2^96-1", "--fp2 --compact", 13),
    full_unless(False, "2^255-765", "--fp2", 13),  # twice it only just fits
    full_unless(False, "2^384-2^128-2^96+2^32-1", "", 7),
    full_unless(False, "2^521-1", "", 13),
    full_unless(False, "27*2^500-1", "", 13),
    full_unless(False, "2^768-825", "", 7),
]


def generate(modulus, top, options=""):
    command = [sys.executable, "-m", "asmgen.field", str(modulus), "--name", "mine"]
    subprocess.run([*command, *options.split(), "--output", top], cwd=ROOT, check=True)


@pytest.mark.parametrize(("modulus", "options", "count"), MODULI)
def test_any_modulus(modulus, options, count, tmp_path):
    generate(modulus, tmp_path, options)
    done = pkm4("prove", tmp_path)
    assert done.stdout.endswith(f"Summary: {count} proved\n"), done.text
    assert "no claim is about" not in done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    (top := tmp_path_factory.mktemp("field")).joinpath("claims.py").write_text("# a user's own")
    generate(P251, top)
    assert (top / "claims.py").read_text() == "# a user's own"
    return top / "mine.S"


@pytest.mark.parametrize(
    ("function", "fault", "share"),
    [
        ("fp_mul", (r"sbcs", "subs"), 0),  # in the last subtraction of p
        ("fp_sqr", (r"umaal (\w+), (\w+),", r"umaal \2, \1,"), 0.5),
        ("fp_add", (r"adcs", "adds"), 1),
        ("fp2_mul", (r"sbcs", "subs"), 0.3),  # in a factor
        ("fp2_sqr", (r"adcs", "adds"), 0.2),
    ],
)
def test_a_fault(function, fault, share, source, tmp_path):
    name, field = f"mine_{function}", Field("mine", P251, is_lazy=False, has_fp2=True)
    image = planted(source, name, fault, share, tmp_path / "0")
    assert checking.objection(image, next(one for one in field.claims() if one.function == name))
