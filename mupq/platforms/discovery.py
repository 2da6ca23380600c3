"""The usual board, attached."""

from mupq import targets
from mupq.platforms import attached, flashers
from mupq.platforms.attached import BAUD, CURES

__all__ = ["BAUD", "CURES", "Discovery"]


class Discovery(attached.Attached):
    def __init__(self, flasher: flashers.Flasher, device: str | None) -> None:
        super().__init__(targets.usual(), flasher, device)

    @staticmethod
    def is_attached() -> bool:
        return attached.is_attached(targets.usual())
