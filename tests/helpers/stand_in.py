"""A physical board's stand-in: a pseudo-terminal, and flashers that boot the virtual board."""

import contextlib
import os
import pty
import threading
import time
import tty

from support import pkm4

from mupq.board import Board, Stop
from mupq.board.binding import simulator

PROBE = "  version:    V2J37S26\n  serial:     {}\n  flash:      1048576\n  chipid:     {}\n"
# Each flasher logs its arguments, fails while the file `refusals` has lines, and else hands over.
FLASHER = """#!/bin/sh
cd "$(dirname "$0")"
echo "$*" >>log
case "$*" in *mdw*) exec cat idcode;; esac
if [ -s refusals ]; then head -n 1 refusals >&2; sed -i 1d refusals; exit 255; fi
cp "$(echo "$*" | grep -o '/[^ {]*\\.bin')" partial && mv partial flashed
"""


class Bench:
    """A board that boots each image as it is flashed. `damage` is applied to one boot each."""

    def __init__(self, folder):
        self.folder, self.damage, self.boots, self.over = folder, [], 0, False
        self.chip, self.alter = None, bytes  # `alter` is applied to each image
        self.bootloader_seconds = 0  # between the flashing and the start
        self.wire, self.adapter = pty.openpty()
        tty.setraw(self.adapter)
        os.set_blocking(self.wire, False)
        self.port = os.ttyname(self.adapter)
        info = '#!/bin/sh\ncd "$(dirname "$0")"; echo "$*" >>probed; cat probes\n'
        for name, script in (("st-flash", FLASHER), ("openocd", FLASHER), ("st-info", info)):
            (folder / name).write_text(script)
            (folder / name).chmod(0o755)
        self.attach(("066DFF", "0x0413"))

    def attach(self, *probes):
        listing = "".join(PROBE.format(*probe) for probe in probes)
        (self.folder / "probes").write_text(f"Found {len(probes)} stlink programmers\n{listing}")
        codes = (f"0xe0042000: 10076{chip[-3:]} \n" for _, chip in probes)
        (self.folder / "idcode").write_text("".join(codes) or "Error: open failed\n")

    def serve(self):
        flashed = self.folder / "flashed"
        while not self.over:
            time.sleep(0.01)
            if flashed.exists():
                board, text = Board(self.alter(flashed.read_bytes()), chip=self.chip), b""
                flashed.unlink()
                self.boots += 1
                time.sleep(self.bootloader_seconds)
                while board.run(10**7).stop in (Stop.RUNNING, Stop.FAULT) and board.cycles < 10**9:
                    text += board.take_serial()
                text += board.take_serial()
                self.send(
                    self.damage.pop(0)(text) if self.damage else self.false_start(text) + text
                )

    def false_start(self, text):
        """st-flash starts an image more than once. Each boot is cut short at another place."""
        return text[: min(47 * self.boots, text.find(b"@crc") + 7)] if b"@crc" in text else b""

    def send(self, text):
        while text and not self.over:
            with contextlib.suppress(BlockingIOError):
                text = text[os.write(self.wire, text[:64]) :]

    def pull_cable(self):
        os.close(self.wire)
        self.over = True

    @property
    def log(self):
        return (self.folder / "log").read_text() if (self.folder / "log").exists() else ""

    def pkm4(self, *arguments, platform=("-p", "stm32f4discovery"), port=None, **env):
        simulator(self.chip)  # compiled now, since the driver waits only seconds for a boot
        env["PATH"] = f"{self.folder}:{os.environ['PATH']}"
        arguments += (*platform, "-u", port or self.port)
        return pkm4(*arguments, cwd=self.folder, env=env)


def running_bench(tmp_path):
    bench = Bench(tmp_path)
    thread = threading.Thread(target=bench.serve)
    thread.start()
    yield bench
    bench.over = True
    thread.join()
