"""The examples of docs/guide/firmware.md and docs/schemes/curve448.md, followed to the letter."""

import hashlib
import shutil
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey, Ed448PublicKey
from curve448_model import x448
from support import ROOT, blocks, follow, pkm4
from test_x448 import BOB

pytestmark = pytest.mark.slow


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


BOOTLOADER = """
#include "board.h"

/* The bytes repeat, so a second image follows the first. Its last byte is damaged. */
void flash_read(uint8_t *to, uint32_t address, size_t size) {{
    for (; size--; address++) {{
        *to++ = (uint8_t)(address % 251 ^ (address == 2010));
    }}
}}

int main(void) {{
    static const uint8_t signature[] = {{{signature}}}, key[] = {{{key}}};
    uint8_t verdicts[] = {{image_is_genuine(7, 1000, signature, key),
                          image_is_genuine(7 + 4 * 251, 1000, signature, key)}};
    board_print("verdicts", verdicts, 2);
    return 0;
}}
"""


@pytest.mark.skipif(not shutil.which("cmake"), reason="CMake is not installed")
def test_the_bootloader_example_runs_from_an_export_without_an_fpu(tmp_path):
    signer = Ed448PrivateKey.from_private_bytes(bytes(57))
    signature = signer.sign(bytes(address % 251 for address in range(7, 1007)))
    arrays = {"signature": signature, "key": signer.public_key().public_bytes_raw()}
    main = BOOTLOADER.format(**{name: str(list(data))[1:-1] for name, data in arrays.items()})
    shutil.copytree(ROOT / "docs/firmware", tmp_path, dirs_exist_ok=True)
    (tmp_path / "main.c").write_text(blocks("curve448.md", "c")[0] + main)
    script = """
        pkm4 export x448/m4small ed448/m4small --to pkm4
        cmake -B build -DCMAKE_TOOLCHAIN_FILE=pkm4/cortex-m4.cmake -DFLOAT_ABI=soft
        cmake --build build
        pkm4 run build/example.elf
    """
    assert follow(script, tmp_path).splitlines()[-1] == "verdicts 0100"
    assert "No FPU is needed" in (tmp_path / "pkm4/README.md").read_text()


def test_the_small_folder_links_for_a_part_with_no_fpu(tmp_path):
    script = """
        cp -rL crypto_dh/x448/m4small small && cp common/crypto_declassify.h small
        cd small && rm api.c
        arm-none-eabi-gcc -mcpu=cortex-m4+nofp -mthumb -mfloat-abi=soft -Os -Wall -Wextra \\
            -nostartfiles -e x448_shared_secret *.c *.S
    """
    shell(script, tmp_path)
