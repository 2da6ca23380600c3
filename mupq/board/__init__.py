"""The virtual board from Python: Board runs an image, and Library calls its functions."""

from mupq.board.library import Library
from mupq.board.simulator import Board, Event, Stop

__all__ = ["Board", "Event", "Library", "Stop"]
