"""The bootloader of docs/guide/secure-boot.md, built as that page says."""

import hashlib
import shutil
import struct
import subprocess
import sys

import pytest
from support import ROOT, blocks, follow

from mupq.board import Board, Stop
from mupq.build.image import Image

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("cmake"), reason="CMake is not installed"),
]
STACK_TOP, HASHED, ML_DSA_BYTES = 0x2001C000, 0x200 + 256 * 1024, 3309


@pytest.fixture(scope="module")
def boot(tmp_path_factory):
    top = tmp_path_factory.mktemp("manual")
    for name in ("docs", "mupq", ".venv"):
        (top / name).symlink_to(ROOT / name)
    (script,) = blocks("secure-boot.md")
    said = follow(script, top)
    hashed = (top / "boot/image.bin").read_bytes()[:HASHED]
    assert said.splitlines()[-1] == f"genuine {hashlib.sha256(hashed).hexdigest()}"
    return top / "boot"


def run(boot, image):
    """The verdict, the cycles from reset and the stack. The FPU is off, so its use would fault."""
    board = Board((boot / "boot.bin").read_bytes() + image)
    assert board.run(10**8).stop == Stop.IDLE
    verdict = board.take_serial().decode().removeprefix("refused: ").split()[0]
    return verdict, board.cycles, STACK_TOP - board.take_lowest_sp()


def signed(boot, *options, ecdsa="ecdsa.pem", ml_dsa="ml_dsa.pem", size=1000):
    (boot / "small.bin").write_bytes(bytes(size))
    layout = "-v", "1.2.3", "-H", "32", "--pad-header", "-S", "0x60000"
    for command in (
        ["-m", "imgtool.main", "sign", "-k", ecdsa, *layout, *options, "small.bin", "other.bin"],
        ["ml_dsa.py", "sign", ml_dsa, "other.bin", "other.bin"],
    ):
        subprocess.run([sys.executable, *command], cwd=boot, check=True)
    return (boot / "other.bin").read_bytes()


def test_its_limits(boot):
    verdict, cycles, stack = run(boot, (boot / "image.bin").read_bytes())
    flash = len(Image((boot / "build/boot.elf").read_bytes()).flat()[1])
    print(f"{flash} bytes of flash, {stack} of stack, {cycles} cycles")
    assert verdict == "genuine" and cycles <= 17_000_000 and stack <= 4096 and flash <= 20 * 1024


def test_imgtool_still_accepts_the_image(boot):
    command = sys.executable, "-m", "imgtool.main", "verify", "-k", "ecdsa.pem", "image.bin"
    subprocess.run(command, cwd=boot, check=True)


def test_other_sizes_and_protected_records(boot):
    assert run(boot, signed(boot, size=2048 - 32))[0] == "genuine"
    image = signed(boot, "--security-counter", "7", "--public-key-format", "full")
    assert run(boot, image)[0] == "genuine"
    assert run(boot, changed(image, 1032 + 8, b"\x08"))[0] == "ECDSA"


def changed(image, at, new=None):
    return image[:at] + (new or bytes([image[at] ^ 1])) + image[at:][len(new or b"x") :]


def test_damaged_images_are_refused(boot):
    image = (boot / "image.bin").read_bytes()
    record = len(image) - ML_DSA_BYTES - 4  # ML-DSA's, which follows ECDSA's
    damaged = {
        "ECDSA": [
            *(changed(image, at) for at in (20, 0x200, 99_999, HASHED - 1, record - 1)),
            changed(image, HASHED + 76, b"\x23"),  # the type of its record
        ],
        "ML-DSA": [
            *(changed(image, at) for at in (record, record + 4, record + 999, len(image) - 1)),
            image[:-100],
            (boot / "half.bin").read_bytes(),
        ],
        "malformed": [
            b"",
            image[:HASHED],
            *(changed(image, at) for at in (0, 12, HASHED, HASHED + 2, record + 2)),
            *(changed(image, 12, struct.pack("<I", size)) for size in (2**32 - 0x200, 0x60000)),
            changed(image, record + 2, b"\xff\xff"),
        ],
    }
    for due, images in damaged.items():
        assert [run(boot, one)[0] for one in images] == [due] * len(images)


def test_each_signature_needs_its_own_key(boot):
    for command in ("-m imgtool.main keygen -t ecdsa-p256 -k a.pem", "ml_dsa.py keygen b.pem"):
        subprocess.run([sys.executable, *command.split()], cwd=boot, check=True)
    assert run(boot, signed(boot, ecdsa="a.pem"))[0] == "ECDSA"
    assert run(boot, signed(boot, ml_dsa="b.pem"))[0] == "ML-DSA"
