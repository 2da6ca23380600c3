"""An exported tree on other processors, in other build systems, and in a program that verifies."""

import hashlib
import re
import shutil
import subprocess

import pytest
import yaml
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import (
    ec,
    ed25519,
    mldsa,
    mlkem,
    padding,
    rsa,
    x25519,
)
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature
from lattice_support import cases
from scheme_support import rsa_key
from support import ROOT, follow, full_unless, succeeds

from mupq.board import Board, Stop
from mupq.build.image import Image

pytestmark = pytest.mark.slow

SCHEMES = "x25519", "ed25519", "ecdsa-p256", "ml-kem-768", "ml-dsa-44", "rsa2048-pss"
M4 = "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16"
LINK = "-Os -Iinclude -nostartfiles -Wl,--gc-sections"

PROGRAM = """
static uint8_t seed[64] = {1}, pk[1312], sk[2560], out[2420], expanded[23052], digest[32];
pkm4_sha256(digest, seed, 64);
x25519_public_key(pk, seed);
x25519_shared_secret(out, pk, digest);
print("x25519", out, 32);
ed25519_keypair_from_seed(pk, sk, seed);
int failed = ed25519_sign(out, seed, 64, sk) || ed25519_verify(out, seed, 64, pk);
print("ed25519", out, 64);
failed |= p256_public_key(pk, seed) || p256_sign_digest(out, digest, 32, seed, 0) ||
          p256_verify_digest(out, digest, 32, pk);
print("ecdsa", out, 64);
mlkem768_keypair_expanded_from_seed(pk, expanded, seed);
failed |= mlkem768_encapsulate(out, out + 1088, pk, seed) ||
          mlkem768_decapsulate_expanded(out + 1120, out, expanded);
print("kem", out, 1152);
mldsa44_keypair_from_seed(pk, sk, seed);
failed |= mldsa44_sign(out, seed, 64, 0, 0, sk, 0) || mldsa44_verify(out, seed, 64, 0, 0, pk);
print("dsa", out, 2420);
failed |= rsa2048_private(out, rsa_block, rsa_sk) ||
          rsa2048_verify_pkcs1_digest(out, digest, rsa_pk);
print("failed", (uint8_t *)&failed, 1);
"""
SEMIHOSTED = r"""
static void host(int operation, const void *argument) {
    register int r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}
static void print(const char *name, const uint8_t *bytes, size_t size) {
    host(4, name);
    for (host(3, " "); size--; bytes++) {
        host(3, &"0123456789abcdef"[*bytes >> 4]);
        host(3, &"0123456789abcdef"[*bytes & 15]);
    }
    host(3, "\n");
}
static __attribute__((noinline)) void program(void) { PROGRAM }
static void stop(void) { host(0x18, (void *)0x20026); }
void reset(void) {
    *(volatile uint32_t *)0xE000ED88 |= 0xF << 20;
    __asm__ volatile("dsb; isb");
    program();
    stop();
}
static char stack[65536] __attribute__((aligned(8)));
__attribute__((section(".vectors"), used)) static void *const vectors[] = {
    stack + sizeof stack, reset, stop, stop};
""".replace("PROGRAM", PROGRAM)
SEED = b"\1" + bytes(63)


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    top = tmp_path_factory.mktemp("export") / "a tree"
    succeeds("export", *(f"{scheme}/m4" for scheme in SCHEMES), "--to", top)
    return top


def includes(tree):
    return "".join(f'#include "{header.name}"\n' for header in (tree / "include").iterdir())


def arrays(**named):
    return "".join(
        f"static const uint8_t {n}[] = {{{str(list(b))[1:-1]}}};\n" for n, b in named.items()
    )


def check_results(said):
    got = {name: bytes.fromhex(digits) for name, digits in map(str.split, said.splitlines())}
    assert got["failed"] == b"\0"
    ours, other = map(
        x25519.X25519PrivateKey.from_private_bytes, (SEED[:32], hashlib.sha256(SEED).digest())
    )
    assert got["x25519"] == other.exchange(ours.public_key())
    assert got["ed25519"] == ed25519.Ed25519PrivateKey.from_private_bytes(SEED[:32]).sign(SEED)
    signer = ec.derive_private_key(1 << 248, ec.SECP256R1())
    r, s = decode_dss_signature(signer.sign(SEED, ec.ECDSA(hashes.SHA256(), True)))
    assert got["ecdsa"] == r.to_bytes(32) + s.to_bytes(32)
    ct, secrets = got["kem"][:1088], got["kem"][1088:]
    assert secrets == mlkem.MLKEM768PrivateKey.from_seed_bytes(SEED).decapsulate(ct) * 2
    mldsa.MLDSA44PrivateKey.from_seed_bytes(SEED[:32]).public_key().verify(got["dsa"], SEED)


@pytest.mark.parametrize(
    ("machine", "origin", "flags"),
    [
        ("mps2-an505", 0x10000000, "-mcpu=cortex-m33 -mfloat-abi=hard -mfpu=fpv5-sp-d16 -O2"),
        ("mps2-an500", 0, "-mcpu=cortex-m7 -mfloat-abi=hard -mfpu=fpv5-d16 -Os"),
        full_unless(False, "mps2-an505", 0x10000000, "-mcpu=cortex-m33+nofp -Os"),
    ],
)
def test_the_flat_list_builds_and_runs_on_a_cortex_m33_and_m7(machine, origin, flags, tree):
    key = rsa.generate_private_key(65537, 2048)
    pk, sk = rsa_key(key.private_numbers())
    signature = key.sign(SEED, padding.PKCS1v15(), hashes.SHA256())
    block = pow(int.from_bytes(signature), 65537, int.from_bytes(pk)).to_bytes(256)
    constants = arrays(rsa_pk=pk, rsa_sk=sk, rsa_block=block)
    (tree / "main.c").write_text(includes(tree) + constants + SEMIHOSTED)
    layout = f". = {origin}; .text : {{ KEEP(*(.vectors)) *(.text*) }} . = ALIGN(4096);"
    (tree / "ram.ld").write_text(f"ENTRY(reset) SECTIONS {{ {layout} .data : {{ *(.data*) }} }}")
    script = f"""
        arm-none-eabi-gcc {LINK} -mthumb {flags} -ffunction-sections -T ram.ld \\
            -Wl,--no-warn-rwx-segments main.c $(cat sources.txt) -o main.elf
        timeout 600 qemu-system-arm -M {machine} -display none -serial none -monitor none \\
            -semihosting -kernel main.elf 2>&1
    """
    check_results(follow(script, tree))


@pytest.mark.parametrize("cpu", ["cortex-m3", "cortex-m0plus", "cortex-m33+nodsp"])
def test_a_processor_without_dsp_gets_one_error(cpu, tree):
    first = (tree / "sources.txt").read_text().split()[-1]
    for command in (
        ["make", "-j4", f"CFLAGS=-mcpu={cpu} -mthumb"],
        ["arm-none-eabi-gcc", f"-mcpu={cpu}", "-mthumb", "-Iinclude", "-c", first],
    ):
        said = subprocess.run(command, cwd=tree, capture_output=True, text=True).stderr
        (error,) = re.findall(r"(?i)error: .*", said)
        assert "DSP" in error and all(f"{scheme}/ref" in error for scheme in SCHEMES)


MOCK_ZEPHYR = f"""
cmake_minimum_required(VERSION 3.20)
project(application C ASM)
add_library(zephyr_interface INTERFACE)
target_compile_options(zephyr_interface INTERFACE {M4} -std=c99 -Og)
target_link_options(zephyr_interface INTERFACE {M4})
target_include_directories(zephyr_interface INTERFACE mock)
macro(zephyr_library_named name)
    set(ZEPHYR_CURRENT_LIBRARY ${{name}})
    add_library(${{name}} STATIC "")
    target_link_libraries(${{name}} PUBLIC zephyr_interface)
endmacro()
function(zephyr_library_sources)
    target_sources(${{ZEPHYR_CURRENT_LIBRARY}} PRIVATE ${{ARGN}})
endfunction()
function(zephyr_include_directories)
    target_include_directories(zephyr_interface INTERFACE ${{ARGN}})
endfunction()

add_subdirectory("${{MODULE}}" module)
add_executable(zephyr.elf main.c board.c)
target_link_libraries(zephyr.elf -Wl,--whole-archive pkm4 -Wl,--no-whole-archive)
target_link_options(zephyr.elf PRIVATE
    -nostartfiles -Wl,--gc-sections -T ${{CMAKE_SOURCE_DIR}}/board.ld)
"""
APPLICATION = """
#include "board.h"
#include "x25519.h"
int sys_csrand_get(void *out, size_t size) { return __builtin_memset(out, 7, size), 0; }
int main(void) {
    uint8_t pk[32], sk[32];
    return x25519_key_pair(pk, sk) || (board_print("pk", pk, 32), 0);
}
"""


@pytest.mark.skipif(not shutil.which("cmake"), reason="CMake is not installed")
def test_the_module_builds_in_a_mock_of_zephyr(tree, tmp_path):
    module = yaml.safe_load((tree / "zephyr/module.yml").read_text())["build"]
    options = re.findall(r"(?m)^(?:menu)?config (\w+)", (tree / module["kconfig"]).read_text())
    used = re.findall(r"CONFIG_(\w+)", (tree / module["cmake"] / "CMakeLists.txt").read_text())
    assert sorted(options) == sorted(used)
    shutil.copytree(ROOT / "docs/firmware", tmp_path, dirs_exist_ok=True)
    (tmp_path / "mock/zephyr/random").mkdir(parents=True)
    for name, text in {
        "CMakeLists.txt": MOCK_ZEPHYR,
        "main.c": APPLICATION,
        "mock/zephyr/random/random.h": "int sys_csrand_get(void *, size_t);\n",
    }.items():
        (tmp_path / name).write_text(text)
    script = f"""
        cmake -B build -DCMAKE_SYSTEM_NAME=Generic -DCMAKE_C_COMPILER=arm-none-eabi-gcc \\
            -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY '-DMODULE={tree / module["cmake"]}' \\
            {" ".join(f"-DCONFIG_{option}=y" for option in options)}
        cmake --build build
        pkm4 run build/zephyr.elf
    """
    due = x25519.X25519PrivateKey.from_private_bytes(b"\7" * 32).public_key().public_bytes_raw()
    assert follow(script, tmp_path).splitlines()[-1] == f"pk {due.hex()}"


def linked_alone(tree, function):
    """It fails if that needs randombytes."""
    follow(
        f"arm-none-eabi-gcc {M4} {LINK} -e {function} -u {function} build/libpkm4.a -o alone.elf",
        tree,
    )
    return Image((tree / "alone.elf").read_bytes())


NOT_FOR_VERIFYING = (
    r"_sign(_|$)|key_?pair|private|secret|attempts|nonce|comb_t|combs|_pack_"
    r"|find_prime|probably_prime|primes"
)


@pytest.mark.parametrize(
    "folders",
    [
        "ed25519/m4small ecdsa-p256/m4small ml-dsa-44/m4 rsa2048-pss/m4",
        full_unless(False, "ed25519/m4 ed448/m4 ecdsa-p384/m4 ecdsa-p521/m4 rsa3072-pss/m4"),
    ],
)
def test_a_program_that_verifies_links_nothing_else(folders, tmp_path):
    succeeds("export", *folders.split(), "--to", tmp_path)
    follow("make PKM4_OPTIMIZE=-Os", tmp_path)
    offered = "".join(header.read_text() for header in (tmp_path / "include").iterdir())
    functions = re.findall(r"(?m)^int (\w+_verify\w*)\(", offered)
    assert len(functions) > 8
    for function in functions:
        names = linked_alone(tmp_path, function).symbols
        assert not [name for name in names if re.search(NOT_FOR_VERIFYING, name)], function


VERIFIER = """
int main(void) {
    uint8_t status = MLDSA_verify(signature, message, sizeof message, context, sizeof context, pk);
    board_print("", &status, 1);
    return 0;
}
"""


@pytest.mark.parametrize(
    ("size", "cycles"),
    [
        full_unless(size == 65, size, cycles)
        for size, cycles in ((44, 2_100_000), (65, 3_500_000), (87, 6_000_000))
    ],
)
def test_the_small_ml_dsa_verifier(size, cycles, tmp_path):
    succeeds("export", f"ml-dsa-{size}/ref", "--to", tmp_path)
    shutil.copytree(ROOT / "docs/firmware", tmp_path / "example")
    case = cases(f"MLDSA/kat_MLDSA_{size}_det_pure.rsp")[0]
    constants = arrays(
        signature=case["sm"], message=case["msg"], context=case["ctx"], pk=case["pk"]
    )
    main = f'#include "board.h"\n{includes(tmp_path)}{constants}{VERIFIER}'
    (tmp_path / "example/main.c").write_text(main.replace("MLDSA_v", f"mldsa{size}_v"))
    link = f"arm-none-eabi-gcc {M4} {LINK} -T example/board.ld example/*.c build/libpkm4.a"
    follow(f"make PKM4_OPTIMIZE=-Os && {link}", tmp_path)
    board = Board((tmp_path / "a.out").read_bytes())
    assert board.run(10**8).stop == Stop.IDLE and board.take_serial() == b" 00\n"
    stack = 0x2001C000 - board.take_lowest_sp()
    flash = len(linked_alone(tmp_path, f"mldsa{size}_verify").flat()[1])
    print(f"{flash} bytes of flash, {stack} of stack, {board.cycles} cycles")
    assert board.cycles <= cycles and stack <= 3200 and flash <= 8000
