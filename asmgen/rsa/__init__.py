"""Montgomery arithmetic on the Cortex-M4, for an odd modulus that is known only at run time.

With W = 2^32, a modulus m has n words, a number has n + 1, and R = W^(n + 2). The kernels are given
f = (m m' + 1) / W in place of m, where m' = -1 / m mod W. As f W = 1 mod m, a step of the reduction
is t = (t >> 32) + (t mod W) f, with no multiplication to find a quotient.

The n + 2 steps take any t below W^(2n + 2) to less than t / R + m m' < W^n + W^n (W - 1). That fits
n + 1 words again for every m, so there is no carry out and no final subtraction.

`strips` and `passes` have the unrolled arithmetic, and `looped` the small one. `kernels` makes the
functions that C calls.
"""
