"""From a platform's name to the platform. The boards' folders give the names."""

from dataclasses import dataclass

from mupq.catalog import targets
from mupq.catalog.targets import Processor, Target
from mupq.platforms.attached import Attached, is_attached
from mupq.platforms.base import Platform
from mupq.platforms.bootloader import Bootloaded
from mupq.platforms.flashers import FLASH_SECONDS, FLASHERS
from mupq.platforms.linux import Linux, is_native
from mupq.platforms.programs import Program
from mupq.platforms.virtual import Virtual


@dataclass(frozen=True)
class Connection:
    """How to reach a physical board. What is None is found, or is the board's usual choice."""

    port: str | None = None
    probe: str | None = None
    flasher: str | None = None
    seconds: float = FLASH_SECONDS


@dataclass(frozen=True)
class Entry:
    """What is known of a platform before it is opened."""

    name: str
    target: Target

    @property
    def is_virtual(self) -> bool:
        """Whether observers can watch it."""
        return bool(self.target.virtual and self.target.virtual.platform == self.name)

    @property
    def counts_cycles(self) -> bool:
        return (
            bool(self.target.clocks) or self.target.processor.is_hardware or is_native(self.target)
        )

    @property
    def can_be_measured(self) -> bool:
        return self.counts_cycles or bool(self.target.ram or self.target.linux)

    def open(self, connection: Connection) -> Platform:
        wiring = self.target.attached
        if wiring and wiring.platform == self.name:
            kind = FLASHERS[connection.flasher or wiring.flasher]
            flasher = kind(connection.probe, connection.seconds, self.target)
            return Attached(self.target, flasher, connection.port)
        if self.target.bootloader and self.target.bootloader.platform == self.name:
            return Bootloaded(self.target, connection.port, connection.seconds)
        if self.target.linux:
            return Linux(self.target)
        return Virtual(target=self.target) if self.is_virtual else Program(self.target)


def entries() -> dict[str, Entry]:
    return {name: Entry(name, target) for name, target in targets.by_platform().items()}


def first_for(processor: Processor) -> Entry:
    """The platform on which a processor's folders run unless another is named."""
    return next(entry for entry in entries().values() if entry.target.processor == processor)


def attached_instead(entry: Entry) -> Entry:
    """The usual board itself if it is attached, in place of its virtual twin."""
    wiring = entry.target.attached
    if wiring and entry.target == targets.usual() and is_attached(entry.target):
        return entries()[wiring.platform]
    return entry
