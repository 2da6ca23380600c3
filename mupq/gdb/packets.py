"""The framing of GDB's remote serial protocol."""

import contextlib
import re
import select
import socket

from mupq.system import process

LONGEST = 1 << 14
PACKET = re.compile(rb"\$([^#]*)#..", re.DOTALL)
INTERRUPT = b"\x03"


def wait_for(readable: socket.socket) -> None:
    while not select.select([readable], [], [], process.POLL_SECONDS)[0]:
        process.check_cancelled()


class Link:
    """TCP does not damage packets, so their checksums are not looked at."""

    def __init__(self, connection: socket.socket) -> None:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._connection, self._received = connection, b""
        self.is_open = True

    def _fill(self) -> None:
        more = b""
        with contextlib.suppress(OSError):
            more = self._connection.recv(LONGEST)
        self._received += more
        self.is_open = bool(more) and len(self._received) < 4 * LONGEST

    def _write(self, data: bytes) -> None:
        with contextlib.suppress(OSError):  # the next read finds that GDB is gone
            self._connection.sendall(data)

    def receive(self) -> str | None:
        """None once GDB is gone."""
        while not (found := PACKET.search(self._received)):
            if not self.is_open:
                return None
            wait_for(self._connection)
            self._fill()
        self._received = self._received[found.end() :]
        self._write(b"+")
        return found[1].decode("latin-1")

    def send(self, text: str) -> None:
        self._write(b"$%s#%02x" % (text.encode(), sum(text.encode()) % 256))

    def print(self, text: str) -> None:
        self.send("O" + f"{text[: LONGEST // 8]}\n".encode(errors="replace").hex())

    def wants_a_stop(self) -> bool:
        """Whether Ctrl-C was pressed in GDB, or GDB is gone."""
        if select.select([self._connection], [], [], 0)[0]:
            self._fill()
        is_asked = INTERRUPT in self._received
        self._received = self._received.replace(INTERRUPT, b"")
        return is_asked or not self.is_open
