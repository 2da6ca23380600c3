"""What the tests of compressed SIKE share."""

import functools
import hashlib
from types import SimpleNamespace

import pytest
from support import ROOT, library

from asmgen.sike_compressed.parameters import SETS
from mupq.build import Builder, Config
from mupq.build.harness_job import Job
from mupq.catalog import Folder
from mupq.platforms import Virtual
from mupq.rig import Rig


def path(name, implementation="m4"):
    return f"crypto_kem/sike{name}compressed/{implementation}"


def board(name, implementation="m4", **config):
    return library(path(name, implementation), **config)


def by_default(*names):
    """Every set, the others only with --full."""
    return [pytest.param(name, marks=() if name in names else pytest.mark.full) for name in SETS]


def sizes(name):
    each = SETS[name]
    n2, n3 = -(-each.ea // 8), -(-each.scalar3_bits // 8)
    element, ss = 2 * each.fp_bytes, each.message_bytes
    pk, ct = 3 * n3 + element + 3, 4 * n2 + element + 2 + ss
    sk = ss + n2 + pk + element
    return SimpleNamespace(n2=n2, n3=n3, element=element, ss=ss, pk=pk, ct=ct, sk=sk)


def shake(data, size):
    return hashlib.shake_256(data).digest(size)


@functools.cache
def records(name, count, implementation="m4"):
    """The first known answers, from the virtual board."""
    rig = Rig(Virtual(), Builder(Config()), 300)
    return list(
        rig.rounds(Folder(ROOT / path(name, implementation)), "kat", Job(count, clock_mhz=24))
    )


def first_record(name):
    return SimpleNamespace(**records(name, 1, "m4")[0].fields)


def changed(data, at, new):
    return data[:at] + bytes(new) + data[at + len(new) :]


def flipped(data, at, bits=1):
    at %= len(data)
    return changed(data, at, [data[at] ^ bits])


def with_coordinates(name, ct, change):
    """`change` takes a0, b0, a1 and b1, and gives new ones."""
    n2 = sizes(name).n2
    old = [int.from_bytes(ct[k * n2 : (k + 1) * n2], "little") for k in range(4)]
    new = (number % 2 ** SETS[name].ea for number in change(*old))
    return changed(ct, 0, b"".join(number.to_bytes(n2, "little") for number in new))


def altered_ciphertexts(name, ct):
    """In the order of ALTERED."""
    return [
        flipped(ct, 5),
        flipped(ct, -1),
        bytes(len(ct)),
        flipped(ct, 4 * sizes(name).n2),
        with_coordinates(name, ct, lambda *old: [-number for number in old]),
    ]
