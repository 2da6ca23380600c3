"""What an operation leaves in registers and on the stack under Linux does not depend on its key."""

import platform
import subprocess
from pathlib import Path

import pytest
from emulated import needs_qemu
from support import ROOT, full_unless, is_typical

from mupq import catalog

pytestmark = pytest.mark.slow

SYSTEMS = {
    "armv7": (["arm-linux-gnueabihf-gcc", "-marm", "-mfpu=neon"], ["qemu-arm"]),
    "thumb": (["arm-linux-gnueabihf-gcc", "-mthumb", "-mfpu=neon"], ["qemu-arm"]),
    "aarch64": (["aarch64-linux-gnu-gcc"], ["qemu-aarch64"]),
    "x86_64": (["cc"], []),
}
QUICK = "p521/neon", "k571/aarch64", "rlwe256ct/neon", "rsa1024-oaep/neon", "x25519/ref"


def cases():
    for folder in filter(is_typical, catalog.under(ROOT)):
        own = {"neon": ["armv7", "thumb"], "aarch64": ["aarch64"], "ref": SYSTEMS}
        for system in own.get(folder.implementation, ()):
            for level in "-O3", "-Os", "-O0":
                is_quick = str(folder).endswith(QUICK) and level == "-O3" and system != "thumb"
                yield full_unless(is_quick, folder, system, level)


@needs_qemu
@pytest.mark.parametrize(("folder", "system", "level"), list(cases()))
def test_no_secret_is_left_behind(folder, system, level, tmp_path):
    compiler, emulator = SYSTEMS[system]
    if not emulator and platform.machine() != system:
        pytest.skip(f"this machine is no {system}")
    hashes = "fips202", "sponge", "keccak_portable", "sha256", "sha512"
    sources = [*folder.path.glob("*.[cS]"), Path(__file__).with_name("residue.c")]
    sources += [ROOT / f"common/symmetric/{name}.c" for name in hashes]
    flags = [level, "-static", "-Icommon", f"-I{folder.path}", "-o", tmp_path / "residue"]
    flags += ["-DRESIDUE_OF_SIGNING"] if folder.primitive == "crypto_sign" else []
    subprocess.run([*compiler, *flags, *sources], cwd=ROOT, check=True)
    said = subprocess.check_output([*emulator, tmp_path / "residue"], text=True)
    assert said.splitlines() == ["0 0"] * 3
