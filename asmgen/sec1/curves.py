"""The prime curves, which are y^2 = x^3 - 3 x + b."""

from asmgen.curves.groups import Weierstrass
from asmgen.curves.weierstrass import Curve
from asmgen.sec1.solinas import Prime

P256_PRIME = Prime(8, (1, 0, 0, -1, 0, 0, -1, 1), {3: 1, 6: 1, 7: 2**32 - 1})
P384_PRIME = Prime(12, (1, -1, 0, 1, 1), {1: 1, 3: -1, 4: -1, 12: 1})

P256 = Curve(
    "p256",
    Weierstrass(
        P256_PRIME.p,
        (
            0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
            0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5,
        ),
    ),
    0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551,
    hash_bits=256,
)

P384 = Curve(
    "p384",
    Weierstrass(
        P384_PRIME.p,
        (
            0xAA87CA22BE8B05378EB1C71EF320AD746E1D3B628BA79B9859F741E082542A385502F25DBF55296C3A545E3872760AB7,
            0x3617DE4A96262C6F5D9E98BF9292DC29F8F41DBD289A147CE9DA3113B5F0B8C00A60B1CE1D7E819D7A431D7C90EA0E5F,
        ),
    ),
    2**384 - 0x389CB27E0BC8D220A7E5F24DB74F58851313E695333AD68D,
    hash_bits=384,
)

P521 = Curve(
    "p521",
    Weierstrass(
        2**521 - 1,
        (
            int(
                "00c6858e06b70404e9cd9e3ecb662395b4429c648139053fb521f828af606b4d3d"
                "baa14b5e77efe75928fe1dc127a2ffa8de3348b3c1856a429bf97e7e31c2e5bd66",
                16,
            ),
            int(
                "011839296a789a3bc0045c8a5fb42c7d1bd998f54449579b446817afbd17273e66"
                "2c97ee72995ef42640c550b9013fad0761353c7086a272c24088be94769fd16650",
                16,
            ),
        ),
    ),
    2**521 - 0x5AE79787C40D069948033FEB708F65A2FC44A36477663B851449048E16EC79BF7,
    hash_bits=512,
)
