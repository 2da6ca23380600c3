"""The prime curves, which are y^2 = x^3 - 3 x + b."""

from asmgen.curves.groups import Weierstrass
from asmgen.curves.weierstrass import Curve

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
)
