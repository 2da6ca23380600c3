"""From a platform's name to the platform. The boards' folders give the names."""

from collections.abc import Iterator

from mupq.catalog import targets
from mupq.catalog.targets import Processor, Target
from mupq.platforms.attached import Bootloaded, Probed, is_attached
from mupq.platforms.base import Can, Platform
from mupq.platforms.chipwhisperer import ChipWhisperer
from mupq.platforms.linux import Linux
from mupq.platforms.programs import Program
from mupq.platforms.virtual import Virtual


def _of(target: Target) -> Iterator[Platform]:
    if target.virtual:
        yield Virtual(target=target)
    ways = (target.program, Program), (target.linux, Linux)
    wired = (target.attached, Probed), (target.bootloader, Bootloaded)
    for described, kind in (*ways, *wired, (target.chipwhisperer, ChipWhisperer)):
        if described:
            yield kind(target)


def platforms(able: Can = Can.NOTHING) -> dict[str, Platform]:
    """Those that can do that, none of them connected yet. The usual one is first."""
    every = (platform for target in targets.boards().values() for platform in _of(target))
    return {platform.name: platform for platform in every if able in platform.abilities}


def first_for(processor: Processor | None) -> Platform:
    """Where a processor's folders, or else portable ones, run unless another platform is named."""
    return next(p for p in platforms().values() if processor in (None, p.target.processor))


def has_twin(target: Target) -> bool:
    """Whether a virtual board can check what its board.toml says."""
    return bool(target.virtual)


def attached_instead(platform: Platform) -> Platform:
    """The usual board itself if it is attached, in place of its virtual twin."""
    if (target := platform.target) != targets.usual():
        return platform
    if is_attached(target):
        return Probed(target)
    platform.description += " (no board is attached)"
    return platform
