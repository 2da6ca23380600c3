"""The folders in a user's program: beside large tables, under interrupts, and on other chips."""

import functools
import re
import subprocess
import tempfile
from pathlib import Path

import pytest
from avr_support import on_simavr, serial_text
from cryptography.hazmat.primitives.asymmetric import rsa
from scheme_support import rsa_key
from support import ROOT, full_unless

from mupq import catalog

pytestmark = pytest.mark.slow

FOLDERS = {f.scheme: f.path for f in catalog.under(ROOT) if f.implementation == "avr"}
SCHEMES = [
    full_unless(scheme in ("x25519", "rsa1024-oaep", "rlwe256", "rlwe256ct"), scheme)
    for scheme in FOLDERS
    if "2048" not in scheme  # two of its calls do not fit in RAM
]
FLAGS = "-Os", "-std=gnu99", "-w", f"-I{ROOT}/common", "-DPKM4_SYMMETRIC_AVR"


@functools.cache
def key():
    parts = rsa_key(rsa.generate_private_key(65537, 1024).private_numbers())
    pk, sk = ("".join(f"\\x{byte:02x}" for byte in part) for part in parts)
    return f'-DPK="{pk}"', f'-DSK="{sk}"'


@functools.cache
def compiled(scheme, chip):
    sources = [*FOLDERS[scheme].glob("*.[cS]")]
    if "rsa" in scheme:
        sources += ROOT / "common/symmetric/sha256.c", ROOT / "common/symmetric/sha256_avr.S"
    directory = tempfile.TemporaryDirectory()
    for source in sources:
        command = ["avr-gcc", f"-mmcu={chip}", *FLAGS, "-c", source, "-o", f"{source.name}.o"]
        subprocess.run(command, cwd=directory.name, check=True)
    return directory


def sketch(scheme, folder, *flags, chip="atmega2560", pictures=0):
    """The flat image, and the address of each table. `pictures` bytes lie before those."""
    (folder / "pictures.s").write_text(f'.section .progmem.data, "a"\n.org {pictures}\n')
    command = ["avr-gcc", f"-mmcu={chip}", *FLAGS, f"-I{FOLDERS[scheme]}", *flags, "pictures.s"]
    command += key() if "rsa" in scheme else ()
    command += Path(__file__).with_name("sketch.c"), *Path(compiled(scheme, chip).name).iterdir()
    subprocess.run([*command, "-Wl,-Map=map"], cwd=folder, check=True)
    subprocess.run(["avr-objcopy", "-Obinary", "a.out", "a.bin"], cwd=folder, check=True)
    tables = re.findall(r"\n \.progmemx\S*\s+0x(\w+)\s+0x(\w+)", (folder / "map").read_text())
    return (folder / "a.bin").read_bytes(), [(int(at, 16), int(size, 16)) for at, size in tables]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_table_may_lie_past_64_kib_or_across_it(scheme, tmp_path):
    image, tables = sketch(scheme, tmp_path)
    due = serial_text(image, "atmega2560")
    assert tables and len(due) >= 2 and all(int(checksum, 16) for checksum in due)
    for at, size in *tables, (0, 0):
        for before in {size // 20, size * 2 // 3}:
            image, _ = sketch(scheme, tmp_path, pictures=0x10000 - at - before)
            assert serial_text(image, "atmega2560") == due, (at, before)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_call_from_an_interrupt_is_refused(scheme, tmp_path):
    due = serial_text(sketch(scheme, tmp_path)[0], "atmega2560")
    is_lattice = "rlwe" in scheme  # its decapsulation has no static memory to refuse
    chip = "atmega1284p" if "512" in scheme else "atmega2560"  # two calls need more than 8 KiB
    period = 20_000 if is_lattice else 1_000_000
    image, _ = sketch(scheme, tmp_path, f"-DINTERRUPTS={period}L", chip=chip)
    *results, refused, careless = on_simavr(image, chip, tmp_path)
    assert (results, int(refused), int(careless)) == (due, 2, 0)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_chip_without_elpm(scheme, tmp_path):
    """The ATmega644P runs a subset of the 1284P's instructions, and has its USART and less RAM."""
    due = serial_text(sketch(scheme, tmp_path)[0], "atmega2560")
    more_ram = "-Wl,--defsym=__stack=0x40ff,--defsym=__DATA_REGION_LENGTH__=0x4000"
    image, _ = sketch(scheme, tmp_path, more_ram, chip="atmega644p")
    assert serial_text(image, "atmega1284p") == due
