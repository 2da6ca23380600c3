"""A run's settings and cases, as common/harness/job.c reads them."""

import struct
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from mupq.build.image import Image
from mupq.catalog.targets import Target
from mupq.catalog.waivers import WAIVERS
from mupq.errors import TooBig

SUPERVISED, CLOCK_GIVEN, CLOCK_FAST, IND_CCA, STORED_KEY = 1, 2, 4, 8, 16


@dataclass(frozen=True)
class Job:
    rounds: int = 1
    cases: Sequence[bytes] = ()
    clock_mhz: float | None = None  # None: the run is not timed, and the platform chooses
    ind_cca: bool = False
    serial_number: int = 0  # tells this run's output from that of an earlier firmware
    waived: Collection[str] = ()
    stored_key: Sequence[bytes] = ()  # pk and sk, in place of key generation

    def encode(self, target: Target) -> bytes:
        flags = SUPERVISED + sum(WAIVERS[name].flag for name in set(self.waived))
        settings = {CLOCK_GIVEN: self.clock_mhz, CLOCK_FAST: target.is_fast(self.clock_mhz)}
        others = {IND_CCA: self.ind_cca, STORED_KEY: self.stored_key}
        flags += sum(flag for flag, is_set in [*settings.items(), *others.items()] if is_set)
        cases = [*self.stored_key, *self.cases]
        head = struct.pack("<4I", flags, self.rounds, self.serial_number, len(cases))
        return head + b"".join(struct.pack("<I", len(case)) + case for case in cases)

    def address_in(self, image: Image) -> int:
        start, end = (image.symbols[n].address for n in ("harness_job_in_flash", "__flash_end"))
        if (size := len(self.encode(image.target))) > end - start:
            raise TooBig(f"the cases do not fit in flash: {size} bytes needed, {end - start} free")
        return start

    def flash(self, image: Image) -> bytes:
        """The image as a flat binary, with this job in it."""
        start, content = image.flat()
        flat = content[: self.address_in(image) - start] + self.encode(image.target)
        return flat + b"\xff" * (-len(flat) % 8)
