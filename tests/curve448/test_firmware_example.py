"""docs/firmware.md, followed to the letter."""

import hashlib
import shutil
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PublicKey
from curve448_model import x448
from support import ROOT, blocks, follow, pkm4
from test_x448 import BOB


def shell(script, folder):
    for name in ("common", "crypto_dh", "crypto_sign", "docs"):
        (folder / name).symlink_to(ROOT / name)
    done = subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(not shutil.which("cmake"), reason="CMake is not installed")
def test_the_exported_example_builds_and_a_server_agrees_with_it(tmp_path):
    shutil.copytree(ROOT / "docs/firmware", tmp_path / "docs/firmware")
    check_exchange(follow(blocks("firmware.md")[0], tmp_path).splitlines()[-4:])


def test_the_copied_example_builds_and_a_server_agrees_with_it(tmp_path):
    shell(blocks("firmware.md")[1], tmp_path)
    done = pkm4("run", tmp_path / "example/example.elf")
    assert done.returncode == 0, done.text
    check_exchange(done.stdout.splitlines())


def check_exchange(lines):
    sent = {name: bytes.fromhex(text) for name, text in map(str.split, lines)}
    Ed448PublicKey.from_public_bytes(sent["identity"]).verify(sent["signature"], sent["key"])
    assert hashlib.shake_256(x448(BOB, sent["key"])).digest(48)[32:] == sent["confirmation"]


def test_the_small_folder_links_for_a_part_with_no_fpu(tmp_path):
    script = """
        cp -rL crypto_dh/x448/m4small small && cp common/crypto_declassify.h small
        cd small && rm api.c
        arm-none-eabi-gcc -mcpu=cortex-m4+nofp -mthumb -mfloat-abi=soft -Os -Wall -Wextra \\
            -nostartfiles -e x448_shared_secret *.c *.S
    """
    shell(script, tmp_path)
