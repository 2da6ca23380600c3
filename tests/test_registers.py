"""After an operation on secrets, the scratch registers and the flags say nothing about them."""

import random
import re
import subprocess

import pytest
from support import ROOT, library

from mupq import catalog
from mupq.board.simulator import LR, S0, XPSR

TUNED = [folder for folder in catalog.under(ROOT) if not folder.is_portable]
BUILDS = {
    "O3": {},
    "Os": {"opt": "size"},
    "O0": {"opt": "debug"},
    "O3-lto": {"lto": True},
    "Os-lto": {"opt": "size", "lto": True},
}
CORE = {"r0": 0, "r1": 1, "r2": 2, "r3": 3, "r12": 12, "lr": LR}
FPU = {f"s{k}": S0 + k for k in range(16)}
NZCV, Q, GE = 0xF << 28, 1 << 27, 0xF << 16
STALE = 0x5EC2E7


def sizes(folder):
    """The numbers of api.h, which the compiler works out: they may be sums of other macros."""
    command = ["cc", f"-I{folder.path}", f"-I{ROOT / 'common'}", "-include", "api.h", "-xc", "-"]
    names = re.findall(r"#define CRYPTO_(\w*BYTES)", (folder.path / "api.h").read_text())
    source = "".join(
        f'void {n}(void) {{ __asm__("# {n} %c0" :: "i"(CRYPTO_{n})); }}' for n in names
    )
    assembly = subprocess.check_output([*command, "-S", "-o-"], input=source, text=True)
    return {name: int(size) for name, size in re.findall(r"# (\w*BYTES) (\d+)", assembly)}


def operations(folder, rng):
    """Those that handle a secret, each to be run before the next is asked for."""
    size = sizes(folder)
    pk, sk = bytearray(size["PUBLICKEYBYTES"]), bytearray(size["SECRETKEYBYTES"])
    out = bytearray(size["BYTES"])
    yield f"{folder.primitive}_keypair", pk, sk
    if folder.primitive == "crypto_kem":
        ct = bytearray(size["CIPHERTEXTBYTES"])
        yield "crypto_kem_enc", ct, out, pk
        yield "crypto_kem_dec", out, ct, sk
    elif folder.primitive == "crypto_dh":
        yield "crypto_dh", out, pk, sk
    else:
        yield "crypto_sign", bytearray(len(out) + 32), bytearray(4), rng.randbytes(32), 32, sk


def left_by(board, operation):
    """Starts from stale registers and set flags, so that a missed one shows for any key."""
    core = board.board
    for number in 1, 2, 3, 12, *FPU.values():
        core.set_register(number, STALE)
    core.set_register(XPSR, core.register(XPSR) | NZCV | Q | GE)
    assert board.call(*operation).value == 0
    left = {name: core.register(number) for name, number in (CORE | FPU).items()}
    flags = core.register(XPSR)
    return left | {"NZCV": flags & NZCV, "Q": flags & Q, "GE": flags & GE}


def case(folder, build):
    is_quick = build == "O3" and not re.search("p503|p610|p751", folder.scheme)
    marks = [] if is_quick else [pytest.mark.full]
    return pytest.param(folder, build, id=f"{folder}-{build}", marks=marks)


@pytest.mark.parametrize(("folder", "build"), [case(f, build) for f in TUNED for build in BUILDS])
def test_registers_and_flags_do_not_depend_on_the_key(folder, build):
    board, rng = library(str(folder), **BUILDS[build]), random.Random(1)
    first, keys = {}, set()
    for _ in range(2 if "sike" in folder.scheme else 8):
        for operation in operations(folder, rng):
            function, left = operation[0], left_by(board, operation)
            assert left == first.setdefault(function, left), function
            assert (left["GE"], left["Q"]) == (0, 0), function
            assert {left[name] for name in FPU} in ({0}, {STALE}), function
            if str(folder) == "crypto_dh/x448/m4small":  # it promises to leave the FPU alone
                assert left["s0"] == STALE, function
            if function.endswith("keypair"):
                assert bytes(operation[2]) not in keys
                keys.add(bytes(operation[2]))
