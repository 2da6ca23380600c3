"""docs/firmware.md, followed to the letter."""

import hashlib
import re
import subprocess

from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PublicKey
from curve448_model import x448
from support import ROOT, pkm4
from test_x448 import BOB


def shell(script, folder):
    for name in ("common", "crypto_dh", "crypto_sign", "docs"):
        (folder / name).symlink_to(ROOT / name)
    done = subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_example_builds_and_a_server_agrees_with_it(tmp_path):
    (script,) = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/firmware.md").read_text(), re.DOTALL)
    shell(script, tmp_path)
    done = pkm4("run", tmp_path / "example/example.elf")
    assert done.returncode == 0, done.text
    sent = {name: bytes.fromhex(text) for name, text in map(str.split, done.stdout.splitlines())}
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
