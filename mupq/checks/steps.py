"""Single operations on given buffers and random bytes, as harness/programs/cases.c makes them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from mupq.build.harness_job import Job
from mupq.catalog import Folder
from mupq.catalog.primitives import OPERATIONS
from mupq.rig import Rig
from mupq.rig.transcript import Round

BUFFERS = {"pk": 0, "sk": 1, "ct": 2, "sm": 2, "msg": 3, "ctx": 4}  # places in the harness's list
COINS_GIVEN = 1 << 7
# A folder may have these besides NIST's functions. They follow those in the harness's numbering.
OPTIONAL = {
    "crypto_kem": ("check_pk", "check_sk"),
    "crypto_sign": ("sign_ctx", "verify_ctx", "sign_mu", "verify_mu"),
}
STEPS = {name: (*usual, *OPTIONAL.get(name, ())) for name, usual in OPERATIONS.items()}
AT_ONCE = 256 << 10  # bytes of flash


@dataclass(frozen=True)
class Step:
    """Buffers and coins that are not given stay as the step before left them."""

    operation: str
    given: Mapping[str, bytes] = field(default_factory=dict)
    coins: bytes | None = None
    due: Mapping[str, bytes] = field(default_factory=dict)
    is_valid: bool = True  # or else the folder must refuse it

    def encode(self, primitive: str) -> list[bytes]:
        names = sorted(self.given, key=BUFFERS.__getitem__)
        coins = [] if self.coins is None else [self.coins]
        mask = sum(1 << BUFFERS[name] for name in names) | COINS_GIVEN * len(coins)
        head = bytes([STEPS[primitive].index(self.operation), mask])
        return [head, *coins, *(self.given[name] for name in names)]


@dataclass(frozen=True)
class Offer:
    """What a folder can be given on a platform."""

    sizes: Mapping[str, int]  # that of msg is the most
    operations: Collection[str]


def offer(rig: Rig, folder: Folder) -> Offer:
    (done,) = rig.rounds(folder, "cases", Job())
    sizes = {label.removesuffix(" bytes"): size for label, size in done.numbers.items()}
    present = sizes.pop("steps present")
    if "sm" in sizes:
        sizes |= {"msg": sizes["m"], "signature": sizes["sm"] - sizes["m"]}
    return Offer(
        sizes, [name for k, name in enumerate(STEPS[folder.primitive]) if present >> k & 1]
    )


def _jobs(primitive: str, room: int, chains: Iterable[Sequence[Step]]) -> Iterator[Job]:
    rounds, size, cases = 0, 0, list[bytes]()
    for chain in chains:
        more = [case for step in chain for case in step.encode(primitive)]
        rounds, size, cases = rounds + len(chain), size + sum(map(len, more)), cases + more
        if size >= room or len(cases) >= 1000:  # the firmware walks the list for each case
            yield Job(rounds, cases)
            rounds, size, cases = 0, 0, []
    if rounds:
        yield Job(rounds, cases)


def run(rig: Rig, folder: Folder, chains: Iterable[Sequence[Step]]) -> Iterator[Round]:
    """A round for each step. The steps of a chain run without a reset between them."""
    flash = rig.platform.target.flash
    room = min(AT_ONCE, flash.size // 4) if flash else AT_ONCE
    for job in _jobs(folder.primitive, room, chains):
        yield from rig.rounds(folder, "cases", job)
