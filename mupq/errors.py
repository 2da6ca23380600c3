"""What can go wrong, sorted by what the drivers then do."""


class Failure(Exception):
    """A folder or a run failed. The message says why; the other folders still run."""

    unfinished: tuple[str, ...] = ()  # the serial lines of the round that it ended


class Unfit(Failure):
    """A folder cannot run with this board or these options. It is skipped unless it was named."""


class ForAnotherSystem(Unfit):
    """A stranger's folder does not build. To name only its scheme is not to ask for it."""


class TooBig(Unfit):
    """A folder does not fit the board."""


class OutOfRam(Failure):
    """A folder needs more RAM than this layout of the board's memory has."""

    is_final = False  # every larger layout has been tried


class TooMuchData(TooBig, OutOfRam):
    """The linker already finds that."""


class Fatal(Exception):
    """Nothing more can run: a tool is missing, or the board is gone. Exit status 1."""


class UsageError(Exception):
    """The command asks for something that does not exist. Exit status 2."""


class Cancelled(Exception):
    """The user or the system asked for everything to stop."""


class Garbled(Failure):
    """The serial text was damaged on its way, so another try may succeed."""


class Leaks(Failure):
    """A folder's timing depends on a secret."""
