"""pkm4 export, and what CMake makes of its trees outside the checkout."""

import re
import shutil
import subprocess
from collections import Counter

import pytest
from cryptography.hazmat.primitives.asymmetric import mldsa, mlkem, x25519
from elftools.elf.elffile import ELFFile
from support import ROOT, follow, pkm4, placeholder, shipped, succeeds

from mupq import store, workbench
from mupq.build import Builder, Config
from mupq.catalog import targets
from mupq.store import digests

pytestmark = pytest.mark.skipif(not shutil.which("cmake"), reason="CMake is not installed")
DEPLOYABLE = [f for f in shipped() if f.about().deployable and f.implementation == "m4"]
# The headers that give shared code its parameters, so each scheme has its own copy.
PARAMETERS = {"ec_comb_tables.h", "ec_config.h", "ec_curve.h", "mlkem_set.h", "rsa_params.h"}
CPU = "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16"

SEVERAL = """
uint8_t seed[64] = {0}, pk[1952], sk[4032];
mlkem512_keypair_from_seed(pk, sk, seed);
mlkem768_keypair_from_seed(pk, sk, seed);
board_print("kem", pk, MLKEM768_PUBLIC_KEY_BYTES);
mldsa65_keypair_from_seed(pk, sk, seed);
board_print("dsa", pk, MLDSA65_PUBLIC_KEY_BYTES);
x25519_public_key(pk, seed);
board_print("dh", pk, X25519_BYTES);
"""
NIST_NAMES = """
uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], ct[CRYPTO_CIPHERTEXTBYTES], ss[32];
if (crypto_kem_keypair(pk, sk) || crypto_kem_enc(ct, ss, pk)) return 1;
board_print("sent", ss, 32);
if (crypto_kem_dec(pk, ct, sk)) return 1;
board_print("received", pk, 32);
"""
RANDOM = "int randombytes(uint8_t *out, size_t n) { board_random(out, n); return 0; }\n"


def export(to, *folders):
    return succeeds("export", *folders, "--to", to)


def run_product(top, tree, body, suffix="c", options="", head=""):
    """The manual's example, with another main."""
    shutil.copytree(ROOT / "docs/firmware", top, dirs_exist_ok=True)
    shutil.copytree(tree, top / "pkm4")
    text = "".join(f'#include "{header.name}"\n' for header in (tree / "include").iterdir())
    board = '#include "board.h"\n'
    text += f'extern "C" {{\n{board}}}\n' if suffix == "cpp" else board
    (top / f"main.{suffix}").write_text(f"{text}{head}int main(void) {{{body}return 0;}}\n")
    if suffix == "cpp":  # g++ is there without its library, which nothing here needs
        listed = (top / "CMakeLists.txt").read_text().replace("main.c", "main.cpp")
        listed = listed.replace("project(example C)", "project(example C CXX)")
        listed += "target_compile_options(example.elf PRIVATE -fno-exceptions)\n"
        listed += "target_link_options(example.elf PRIVATE -nodefaultlibs)\n"
        listed += "target_link_libraries(example.elf c gcc)\n"
        (top / "CMakeLists.txt").write_text(listed)
    script = f"""
        cmake -B build -DCMAKE_TOOLCHAIN_FILE=pkm4/cortex-m4.cmake {options} > /dev/null
        cmake --build build > /dev/null
        pkm4 run build/example.elf
    """
    lines = follow(script, top).splitlines()
    return {name: bytes.fromhex(digits) for name, digits in map(str.split, lines)}


def defined(archive):
    listed = subprocess.check_output(
        ["arm-none-eabi-nm", "-g", "--defined-only", archive], text=True
    )
    return set(re.findall(r"(?m)^\w+ \w (\w+)$", listed))


def code(file):
    """An object's instructions and constants, whatever their sections are called."""
    with file.open("rb") as stream:
        sections = ELFFile(stream).iter_sections()
        return sorted(section.data() for section in sections if section["sh_flags"] & 2)


@pytest.mark.slow
@pytest.mark.parametrize("is_all", [False, pytest.param(True, marks=pytest.mark.full)])
def test_deployable_schemes_link_together(is_all, tmp_path):
    tree = tmp_path / "tree"
    some = [f"{name}/m4" for name in ("ml-kem-512", "ml-kem-768", "x-wing", "ml-dsa-65", "x25519")]
    assert not export(tree, *(DEPLOYABLE if is_all else some)).stderr
    files = [path for path in tree.rglob("*") if not path.is_dir()]
    assert not any(path.is_symlink() for path in files)
    sources = [path for path in files if path.suffix in (".c", ".h", ".S")]
    assert all(b"SPDX-License-Identifier" in path.read_bytes()[:100] for path in sources)
    copies = Counter(path.read_bytes() for path in sources)
    repeated = {path.name for path in sources if copies[path.read_bytes()] > 1}
    assert repeated <= PARAMETERS
    assert run_product(tmp_path / "product", tree, SEVERAL, "cpp") == {
        "kem": mlkem.MLKEM768PrivateKey.from_seed_bytes(bytes(64)).public_key().public_bytes_raw(),
        "dsa": mldsa.MLDSA65PrivateKey.from_seed_bytes(bytes(32)).public_key().public_bytes_raw(),
        "dh": x25519.X25519PrivateKey.from_private_bytes(bytes(32)).public_key().public_bytes_raw(),
    }
    offered = "".join(header.read_text() for header in (tree / "include").iterdir())
    for name in defined(tmp_path / "product/build/pkm4/libpkm4.a"):
        assert name.startswith(("pkm4_", "crypto_")) or f" {name}(" in offered, name


@pytest.mark.parametrize(
    ("folder", "suffix", "options"),
    [("m4", "c", ""), ("m4stack", "cpp", ""), ("ref", "c", "-DFLOAT_ABI=soft")],
)
def test_one_scheme_has_nists_names(folder, suffix, options, tmp_path):
    export(tree := tmp_path / "a tree", f"ml-kem-512/{folder}")
    sent = run_product(tmp_path / "product", tree, NIST_NAMES, suffix, options, RANDOM)
    assert sent["sent"] == sent["received"] != bytes(32)


def test_only_what_is_needed_is_written(tmp_path):
    export(tmp_path, "x448/m4small")
    assert [path.name for path in (tmp_path / "common").rglob("*.[cS]")] == []
    readme = (tmp_path / "README.md").read_text()
    assert "No FPU is needed" in readme and "x448.h" in readme
    then = next(
        r.conditions
        for r in store.shipped(ROOT)
        if (r.scheme, r.implementation) == ("x448", "m4small")
    )
    now = (
        digests.source_digest(workbench.find("x448/m4small")),
        digests.common_digest(targets.usual()),
    )
    assert ("| x448 | derive | " in readme) == ((then.source_digest, then.common_digest) == now)
    assert (tmp_path / "LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()


@pytest.mark.slow
def test_other_flags_are_exported_and_get_no_figures(tmp_path):
    done = pkm4("export", "x25519/m4", "--to", tmp_path, env={"EXTRA_CFLAGS": "-fno-inline"})
    assert done.returncode == 0 and '"-fno-inline"' in (tmp_path / "CMakeLists.txt").read_text()
    assert "| Cycles |" not in (tmp_path / "README.md").read_text()


HOST_MAIN = """
#include "mldsa44.h"
#include <stdio.h>
int main(void) {
    uint8_t seed[32] = {0}, pk[MLDSA44_PUBLIC_KEY_BYTES], sk[MLDSA44_SECRET_KEY_BYTES];
    mldsa44_keypair_from_seed(pk, sk, seed);
    for (size_t k = 0; k < sizeof pk; k++) printf("%02x", pk[k]);
}
"""


@pytest.mark.slow
def test_a_portable_folder_is_the_tested_code_and_serves_the_host_too(tmp_path):
    export(tmp_path, "ml-dsa-44/ref")
    options = "-DCMAKE_TOOLCHAIN_FILE=cortex-m4.cmake -DCMAKE_BUILD_TYPE=MinSizeRel"
    follow(f"cmake -B arm {options} && cmake --build arm", tmp_path)
    made = {file.stem: code(file) for file in (tmp_path / "arm/CMakeFiles/pkm4.dir").rglob("*.obj")}
    assert not any(made.pop("keccak_portable.c")) and "keccak_m4.S" in made
    with Builder(Config()).objects(workbench.find("ml-dsa-44/ref")) as objects:
        tested = {source.name: code(file) for source, file in reversed(objects.items())}
    assert made == {name: tested[name] for name in made}

    (tmp_path / "main.c").write_text(HOST_MAIN)
    script = "(cmake -B host && cmake --build host) > /dev/null"
    key = follow(f"{script}; cc -Iinclude main.c host/libpkm4.a && ./a.out", tmp_path)
    due = mldsa.MLDSA44PrivateKey.from_seed_bytes(bytes(32)).public_key().public_bytes_raw()
    assert key == due.hex()


AWKWARD = r"""
#define TABLE "table.h"
#include TABLE
#include "../other/near.h"
#include <far.h>
#if !defined(PQM4) || defined(NDEBUG) || ROUNDS != 3 || !defined(__CHAR_UNSIGNED__) || !FORCED
#error other macros
#endif
extern const uint8_t blob[];
int plain(void);
int helper(void) { return sizeof LABEL; }
__attribute__((naked)) static int indirect(void) { __asm__("b.w helper"); }
"""
AWKWARD_FILES = {
    "table.h": "#define ONE 1\n",
    "forced.h": "#define FORCED 1\n",
    "blob.bin": "abc",
    "blob.S": '.section .rodata\n.global blob\n#define NAME "blob.bin"\nblob: .incbin NAME\n',
    "plain.s": ".thumb\n.global plain\n.type plain, %function\nplain: mov r0, #5\nbx lr\n",
}
SHOWS_ALL = "ss[0] = blob[1], ss[1] = plain(), ss[2] = indirect(), ss[3] = ONE + NEAR + FAR;"
DECAPSULATES = """
uint8_t sk[32] = {0}, ss[CRYPTO_BYTES];
crypto_kem_dec(ss, sk, sk);
board_print("ss", ss, 4);
uint8_t size = sizeof ss;
board_print("size", &size, 1);
"""


@pytest.mark.slow
def test_all_that_a_folder_was_tested_with_is_exported(tmp_path):
    change = "shake256_inc_squeeze(ss, CRYPTO_BYTES, &state);"
    folder = placeholder(tmp_path, (change, change + SHOWS_ALL), head=AWKWARD, files=AWKWARD_FILES)
    for header, text in (("crypto_kem/mine/other/near.h", "NEAR 2"), ("a library/far.h", "FAR 4")):
        (tmp_path / header).parent.mkdir()
        (tmp_path / header).write_text(f"#define {text}\n")
    flags = (
        f"-DROUNDS=3 -DLABEL='\"a; b\"' -funsigned-char -include forced.h '-I{tmp_path}/a library'"
    )
    (folder / "config.mk").write_text(f"elf/crypto_kem_mine_m4_%.elf: CPPFLAGS += {flags}\n")
    api = (folder / "api.h").read_text().replace("CRYPTO_BYTES 32", "CRYPTO_BYTES (8 * ROUNDS)")
    (folder / "api.h").write_text(api)
    export(tree := tmp_path / "tree", folder)
    for original in ("crypto_kem", "a library"):
        shutil.rmtree(tmp_path / original)
    shown = run_product(tmp_path / "product", tree, DECAPSULATES, head=RANDOM)
    assert shown == {"ss": bytes([ord("b"), 5, 5, 7]), "size": bytes([24])}
    names = defined(tmp_path / "product/build/pkm4/libpkm4.a")
    assert {"pkm4_blob", "pkm4_plain", "pkm4_helper", "crypto_kem_dec"} <= names


FAULTS = {
    "it does not build": '_Static_assert(sizeof __FILE__ > sizeof "src/mine/kem.c", "");',
    "differs from that of the folder": "ss[0] = __LINE__;",
    "cannot be given the prefix": r"""__asm__(".irp x, a\n.global n\\x\n.set n\\x, 1\n.endr");""",
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_tree_that_is_not_the_tested_code_is_not_written(cause, tmp_path):
    end = "shake256_inc_squeeze(ss, CRYPTO_BYTES, &state);"
    folder = placeholder(tmp_path, (end, f"{end}\n{FAULTS[cause]}\n"))
    done = pkm4("export", folder, "--to", tmp_path / "new/tree")
    assert done.returncode == 1 and cause in done.stderr and "exported tree" in done.stderr
    assert not (tmp_path / "new").exists()


PRODUCT = f"""
cmake_minimum_required(VERSION 3.13)
project(product C)
add_library(cpu INTERFACE)
target_compile_options(cpu INTERFACE {CPU})
target_link_options(cpu INTERFACE {CPU})
add_library(vendor INTERFACE)
target_include_directories(vendor INTERFACE vendor)
add_subdirectory(pkm4)
target_link_libraries(pkm4 PRIVATE cpu vendor)
add_executable(example.elf main.c board.c)
target_link_libraries(example.elf pkm4 cpu vendor)
target_link_options(example.elf PRIVATE
    -nostartfiles -Wl,--gc-sections -T ${{CMAKE_SOURCE_DIR}}/board.ld)
"""
PRODUCT_MAIN = """
#include "board.h"
#include "hal.h"
#include "randombytes.h"
#include "rsa2048.h"
#include "sha2.h"
void sha256(void) { board_print("own", 0, VENDOR_HAL + VENDOR_SHA2); }
%s
int main(void) {
    static const uint8_t pk[] = {%s}, sk[] = {%s};
    uint8_t signature[RSA2048_BYTES];
    sha256();
    uint8_t status = rsa2048_sign(signature, pk, 3, sk) || rsa2048_verify(signature, pk, 3, pk);
    board_print("status", &status, 1);
    return 0;
}
"""
BARE_TOOLCHAIN = """
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
"""


@pytest.mark.slow
def test_a_product_keeps_its_own_names_headers_and_flags(tmp_path):
    shutil.copytree(ROOT / "docs/firmware", tmp_path, dirs_exist_ok=True)
    export(tmp_path / "pkm4", "rsa2048-pss/m4")
    header = (tmp_path / "pkm4/include/rsa2048.h").read_text()
    assert "rsa2048_sign(" in header and "capsulate(" not in header and "RSAES-OAEP" not in header
    keys = (str(list(key))[1:-1] for key in workbench.find("rsa2048-pss/m4").stored_key())
    (tmp_path / "vendor").mkdir()
    for name, text in {
        "CMakeLists.txt": PRODUCT,
        "main.c": PRODUCT_MAIN % (RANDOM, *keys),
        "bare.cmake": BARE_TOOLCHAIN,
        "vendor/hal.h": "#define VENDOR_HAL 0\n",
        "vendor/sha2.h": "#define VENDOR_SHA2 0\n",
    }.items():
        (tmp_path / name).write_text(text)
    script = "(cmake -B build -DCMAKE_TOOLCHAIN_FILE=bare.cmake && cmake --build build) > /dev/null"
    said = follow(f"{script}; pkm4 run build/example.elf", tmp_path)
    assert said.split() == ["own", "status", "00"]
    assert set(re.findall(r"(rsa2048_\w+)\(", header)) <= defined(tmp_path / "build/pkm4/libpkm4.a")
    other = subprocess.run(
        ["make", "CFLAGS="], cwd=tmp_path / "pkm4", capture_output=True, text=True
    )
    assert other.returncode and "This code is for a Cortex-M4" in other.stderr


@pytest.mark.parametrize("primitive", ["crypto_kem", "crypto_dh", "crypto_sign"])
def test_the_placeholder_is_refused(primitive, tmp_path):
    folder = tmp_path / primitive / "mine/ref"
    assert pkm4("new", folder).returncode == 0
    done = pkm4("export", folder, "--to", tmp_path / "tree")
    assert done.returncode == 1 and "no security" in done.stderr
    assert not (tmp_path / "tree").exists()


@pytest.mark.parametrize("folder", ["x25519/avr", "p521/neon"])
def test_a_folder_for_another_processor_is_refused_in_one_line(folder, tmp_path):
    done = pkm4("export", folder, "--to", tmp_path)
    assert done.returncode == 2 and done.text.count("\n") == 1
    assert "not for the Cortex-M4" in done.stderr and not any(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("folders", [("sikep434/m4", "sikep503/m4"), ("x448/m4", "x448/ref")])
def test_folders_that_cannot_link_are_refused_by_name(folders, tmp_path):
    done = pkm4("export", *folders, "--to", tmp_path / "tree")
    assert done.returncode and all(name in done.stderr for name in folders)
    assert "cannot link together" in done.stderr and not (tmp_path / "tree").exists()


@pytest.mark.slow
def test_a_broken_scheme_gets_a_warning(tmp_path):
    assert "do not deploy sikep434; its security: broken" in export(tmp_path, "sikep434/m4").stderr
    assert "**do not deploy**" in (tmp_path / "README.md").read_text()


def test_nothing_is_overwritten(tmp_path):
    (mine := tmp_path / "README.md").write_text("mine")
    for target in (tmp_path, mine):
        done = pkm4("export", "x448/m4", "--to", target)
        assert done.returncode == 2 and "exists already" in done.stderr
    assert [*tmp_path.iterdir()] == [mine] and mine.read_text() == "mine"
