"""Waits for GDB, and says how to attach it."""

import contextlib
import shlex
import socket
from collections.abc import Callable, Iterator
from pathlib import Path

from mupq.board import Board, Event
from mupq.build.image import Image
from mupq.errors import Failure, UsageError
from mupq.gdb import packets
from mupq.gdb.stub import Stub
from mupq.system import console, process

LOOPBACK = "127.0.0.1"
PROGRAMS = ("gdb-multiarch", "arm-none-eabi-gdb")


class Server:
    """Serves one run. Port 0 is any free one."""

    def __init__(self, port: int = 0) -> None:
        try:
            self._listener: socket.socket | None = socket.create_server((LOOPBACK, port))
        except OSError:
            raise UsageError(
                f"cannot listen on port {port}; --gdb without a number picks a free port"
            ) from None

    def _accept(self, listener: socket.socket, elf: Path | None, prefix: str) -> socket.socket:
        """Debian's gdb-multiarch knows Arm processors, but not the AVR."""
        programs = PROGRAMS if prefix.startswith("arm") else [f"{prefix}-gdb"]
        program = next(filter(process.is_installed, programs), programs[0])
        target = f"target remote {LOOPBACK}:{listener.getsockname()[1]}"
        command = shlex.join([program, *([str(elf)] if elf else []), "-ex", target])
        console.note(f"Waiting for GDB. Attach with:\n    {command}")
        with listener:
            packets.wait_for(listener)
            return listener.accept()[0]

    @contextlib.contextmanager
    def __call__(
        self, board: Board, image: Image, file: Path | None = None
    ) -> Iterator[Callable[[int], Event]]:
        """Gives what to call in place of board.run. `file` has the image, if one does already."""
        listener, self._listener = self._listener, None
        if not listener:
            yield board.run
            return
        with contextlib.ExitStack() as stack:
            elf = file.absolute() if file else stack.enter_context(image.file("image.elf"))
            prefix = image.target.processor.tool_prefix
            connection = self._accept(listener, elf if image.symbols else None, prefix)
            stub = Stub(board, packets.Link(stack.enter_context(connection)))
            try:
                yield stub.run
            except Failure as failure:
                stub.end(str(failure))
                raise
            except GeneratorExit:  # the caller has had all the rounds that it wants
                stub.end()
                raise
            stub.end()
