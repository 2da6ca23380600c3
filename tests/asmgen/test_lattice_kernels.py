"""The kernels of ML-KEM and ML-DSA against numpy, at the bounds that their contracts state."""

import random
import re

import numpy as np
import pytest
from lattice_support import extremes, interleaved, pack, transform, unpack, untransform
from mldsa_model import MODELS
from support import ROOT, library

KEM, DSA = (3329, 17, 128), (8380417, 1753, 256)
KEMS = {512: (2, 3, 10, 4), 768: (3, 2, 10, 4), 1024: (4, 2, 11, 5)}


class Kernels:
    def __init__(self, size, kind="m4"):
        is_kem = size in KEMS
        self.folder = (
            f"crypto_kem/ml-kem-{size}/{kind}" if is_kem else f"crypto_sign/ml-dsa-{size}/{kind}"
        )
        self.prefix, self.type = (f"mlkem{size}_", "<i2") if is_kem else (f"mldsa{size}_", "<i4")
        self.ring, self.board, self.rng = (
            KEM if is_kem else DSA,
            library(self.folder),
            random.Random(size),
        )

    def poly(self, f):
        return bytearray(np.asarray(f).astype(self.type).tobytes())

    def call(self, name, *arguments):
        """Gives the first argument's coefficients afterwards."""
        self.value = self.board.call(self.prefix + name, *arguments).value
        return np.frombuffer(arguments[0], self.type).astype(int)

    def bounds(self, name):
        text = "".join(file.read_text() for file in (ROOT / self.folder).glob("*.S"))
        return map(
            int,
            re.search(rf"{self.prefix}{name}\(.*\n.* most (\d+) in, and (\d+) out", text).groups(),
        )


@pytest.mark.parametrize("kind", ["m4", "m4stack"])
@pytest.mark.parametrize("size", [*KEMS, *MODELS])
def test_both_transforms(size, kind):
    k = Kernels(size, kind)
    q, scale = k.ring[0], 1 if size in KEMS else 2**32 % DSA[0]
    for name, model, factor in (("ntt", transform, 1), ("inverse_ntt", untransform, scale)):
        most_in, most_out = k.bounds(name)
        for _ in range(60):
            out = k.call(name, k.poly(f := extremes(k.rng, most_in)))
            assert abs(out).max() <= most_out and (out % q == model(f, *k.ring) * factor % q).all()


@pytest.mark.parametrize("size", KEMS)
def test_kem_products(size):
    k, pieces, rank = Kernels(size), Kernels(size, "m4stack"), KEMS[size][0]
    gammas = transform([0, 0, 1, *[0] * 253], *KEM)[::2]
    (_, most), (most_sum, _), (most_pieces, _) = (
        k.bounds("ntt"),
        k.bounds("inverse_ntt"),
        pieces.bounds("inverse_ntt"),
    )
    for _ in range(60):
        a, b = (np.array([extremes(k.rng, m)] * rank) for m in (4095, most))
        (a0, a1), (b0, b1) = (abs(a)[:, ::2], abs(a)[:, 1::2]), (b[:, ::2], b[:, 1::2])
        due = np.stack(
            [(a0 * b0 + a1 * b1 * gammas).sum(0), (a0 * b1 + a1 * b0).sum(0)], 1
        ).reshape(-1)
        row, start = k.poly(np.pad(abs(a), ((0, 0), (0, 16)))), extremes(k.rng, most)
        table = k.board.address(k.prefix + "gammas")
        out = k.call("inner_product", k.poly(start), row, k.poly(b), table)
        assert abs(out).max() <= most_sum and not ((out - due) % 3329).any()
        assert (
            k.call("add_inner_product", k.poly(start), row, k.poly(b), table) == out + start
        ).all()
        table = pieces.board.address(k.prefix + "gammas")
        out = rank * pieces.call("add_piece", k.poly([0] * 64), row, k.poly(b), table)
        assert abs(out).max() <= most_pieces and not ((out - due[:64]) % 3329).any()


@pytest.mark.parametrize("size", KEMS)
def test_kem_encodings_of_every_value(size):
    k, (_, _, du, dv) = Kernels(size), KEMS[size]
    for f in np.arange(-(2**15), 2**15).reshape(256, 256).T:
        for name, bits in (
            ("encode", 12),
            ("compress_u", du),
            ("compress_v", dv),
            ("compress_message", 1),
        ):
            k.call(name, k.poly(f), out := bytearray(32 * bits))
            assert out == pack(
                f % 3329 if bits == 12 else ((f % 3329 << bits) + 1664) // 3329, bits
            )
    for fields in np.arange(4096).reshape(256, 16).T:
        start = extremes(k.rng, 20000)
        assert (k.call("decode", k.poly(start), pack(fields, 12)) == fields).all()
        for name, bits, sign in (
            ("decompress_u", du, 0),
            ("subtract_v", dv, -1),
            ("add_message", 1, 1),
        ):
            value = fields % 2**bits * 3329 + 2 ** (bits - 1) >> bits
            due = start + sign * value if sign else value
            assert (k.call(name, k.poly(start), pack(fields, bits)) == due).all()


@pytest.mark.parametrize("size", KEMS)
def test_kem_noise(size):
    k, eta1 = Kernels(size), KEMS[size][1]
    for stream in (
        bytes(192),
        b"\xff" * 192,
        b"\x33" * 192,
        *(k.rng.randbytes(192) for _ in range(20)),
    ):
        for name, eta in (("noise", eta1), ("add_noise", 2)):
            sums = unpack(stream[: 64 * eta], 1).reshape(256, 2, eta).sum(2)
            start = extremes(k.rng, 30000)
            out = k.call(name, k.poly(start), interleaved(stream) if eta == 2 else stream)
            assert (out == sums[:, 0] - sums[:, 1] + (start if name == "add_noise" else 0)).all()


def test_the_samplers_reject_from_q_up():
    for size, stride in ((768, 12), (65, 24)):
        k = Kernels(size)
        q = k.ring[0]
        for _ in range(40):
            near = [0, q - 1, q, q + 1, 2**stride - 1, 2**23 + q - 1, 2**23 + q, k.rng.randrange(q)]
            fields = np.array(k.rng.choices(near, k=168 * 8 // stride)) % 2**stride
            taken = [x for x in fields % 2 ** q.bit_length() if x < q]
            lanes, out = k.board.address("__spare_start"), k.board.address("__spare_start") + 256
            k.board.board.write(lanes, interleaved(pack(fields, stride)))
            end = k.board.call(k.prefix + "sample_lanes", out, out + 1024, lanes, lanes + 168).value
            assert k.board.board.read(out, end - out) == k.poly(taken)
            if size == 65:
                k.board.board.write(out, bytes(256))
                ones = k.poly([2**32 % q] * 64)
                end = k.board.call(k.prefix + "add_sampled", out, out + 1024, lanes, ones).value
                assert (
                    np.frombuffer(k.board.board.read(out, end - out), k.type) % q
                ).tolist() == taken


@pytest.mark.parametrize("size", MODELS)
def test_dsa_products(size):
    k, q, columns = Kernels(size), DSA[0], MODELS[size].columns
    _, most = k.bounds("ntt")
    for _ in range(40):
        for kernel, terms in ("inner_product", columns), ("row_product", columns + 1):
            a, b = (np.array([extremes(k.rng, m)] * terms) for m in (q - 1, most))
            out = k.call(kernel, k.poly(a[0]), k.poly(a), k.poly(b))
            assert abs(out).max() < q and not ((out * 2**32 - (a * b).sum(0)) % q).any()
        out = k.call("multiply", both := k.poly(b[0]), both, both)
        assert abs(out).max() < q and not ((out * 2**32 - b[0] ** 2) % q).any()


@pytest.mark.parametrize("kind", ["m4", "ref"])
@pytest.mark.parametrize("size", MODELS)
def test_dsa_rounding_at_every_boundary(size, kind):
    k, model, q = Kernels(size, kind), MODELS[size], DSA[0]
    bits = 6 if size == 44 else 4
    edges = np.arange(-q + 1, q, model.gamma2)
    for step in range(-3, 4):
        w = np.resize(np.clip(edges + step, 1 - q, q - 1), 256)
        low = k.call("decompose", k.poly(w), w1 := bytearray(32 * bits))
        assert w1 == pack(model.decompose(w)[0], bits) and (low == model.decompose(w)[1]).all()
        t = np.clip(
            4096 * np.array([k.rng.choice([-2047, 0, 2047, k.rng.randint(-2046, 2046)]) for _ in w])
            + step,
            1 - q,
            q - 1,
        )
        k.call(
            "power2round",
            k.poly(t - 4),
            k.poly([4] * 256),
            t1 := bytearray(320),
            t0 := bytearray(416),
        )
        assert (unpack(t1, 10) * 8192 + 4096 - unpack(t0, 13) == t % q).all()

    beta = model.tau * model.eta
    for scale, sign in ((2**22, 1), (2**22, -1), (2**12, 1), (2**12, -1)):
        first, second = extremes(k.rng, beta), extremes(k.rng, beta)
        due = np.array(k.rng.choices([-1001, -1000, 0, 1000, 1001], k=256))
        start = due - sign * (first if scale == 2**22 else second)
        out = k.call(
            "add_checked", k.poly(start), k.poly(first + 1024 * second), sign * scale, 1000
        )
        assert (out == due).all() and k.value == (abs(due) > 1000).sum()

    low = np.array(k.rng.choices([-1, 1], k=256)) * model.gamma2 + k.rng.choices([-1, 0, 1], k=256)
    high = np.array(k.rng.choices([0, 1, 8], k=256))
    due = model.decompose(high * 2 * model.gamma2 + low)[0] != high
    too_large = 256 if model.tau * 4096 >= model.gamma2 else 0  # else c t0 cannot get there
    for ct0, extra in (
        (model.gamma2 - 1, 0),
        (1 - model.gamma2, 0),
        (model.gamma2, too_large),
        (-model.gamma2, too_large),
    ):
        k.call(
            "make_hints",
            hints := bytearray(32),
            k.poly(low - ct0),
            k.poly([ct0] * 256),
            pack(high, bits),
        )
        assert hints == pack(due.astype(int), 1) and k.value == due.sum() + extra
