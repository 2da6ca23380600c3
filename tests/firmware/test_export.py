"""pkm4 export, and what CMake makes of its trees outside the checkout."""

import hashlib
import shutil
import subprocess
from collections import Counter

import pytest
from cryptography.hazmat.primitives.asymmetric import mldsa, mlkem, x25519
from support import ROOT, follow, pkm4, shipped

pytestmark = pytest.mark.skipif(not shutil.which("cmake"), reason="CMake is not installed")
DEPLOYABLE = [f for f in shipped() if f.about().deployable and f.implementation == "m4"]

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
    done = pkm4("export", *folders, "--to", to)
    assert done.returncode == 0, done.text
    return done


def run_product(top, tree, body, suffix="c", options="", head=""):
    """The manual's example, with another main."""
    shutil.copytree(ROOT / "docs/firmware", top, dirs_exist_ok=True)
    shutil.copytree(tree, top / "pkm4")
    names = [*(header.name for header in (tree / "include").iterdir())]
    text = "".join(f'#include "{name}"\n' for name in names + ["randombytes.h"] * bool(head))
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


def test_all_deployable_schemes_link_together(tmp_path):
    tree = tmp_path / "tree"
    assert not export(tree, *DEPLOYABLE).stderr
    files = [path for path in tree.rglob("*") if not path.is_dir()]
    assert not any(path.is_symlink() for path in files)
    sources = [path for path in files if path.suffix in (".c", ".h", ".S")]
    assert all(b"SPDX-License-Identifier" in path.read_bytes()[:100] for path in sources)
    copies = Counter(hashlib.sha256(path.read_bytes()).digest() for path in sources)
    assert max(copies.values()) <= 2 and sum(copies.values()) - len(copies) < 16
    assert run_product(tmp_path / "product", tree, SEVERAL, "cpp") == {
        "kem": mlkem.MLKEM768PrivateKey.from_seed_bytes(bytes(64)).public_key().public_bytes_raw(),
        "dsa": mldsa.MLDSA65PrivateKey.from_seed_bytes(bytes(32)).public_key().public_bytes_raw(),
        "dh": x25519.X25519PrivateKey.from_private_bytes(bytes(32)).public_key().public_bytes_raw(),
    }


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
    assert "No FPU is needed" in readme and "x448.h" in readme and "| x448 | derive | 2," in readme
    assert (tmp_path / "LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()


def test_portable_folders_build_for_the_host(tmp_path):
    export(tmp_path, "ml-dsa-44/ref", "rsa2048-oaep/ref")
    follow("cmake -B build && cmake --build build", tmp_path)
    listed = subprocess.check_output(["nm", tmp_path / "build/libpkm4.a"], text=True)
    assert " T KeccakF1600_StatePermute" in listed and " T crypto_kem_dec" in listed


@pytest.mark.parametrize("folders", [("sikep434/m4", "sikep503/m4"), ("x448/m4", "x448/ref")])
def test_folders_that_cannot_link_are_refused_by_name(folders, tmp_path):
    done = pkm4("export", *folders, "--to", tmp_path / "tree")
    assert done.returncode and all(name in done.stderr for name in folders)
    assert "cannot link together" in done.stderr and not (tmp_path / "tree").exists()


def test_a_broken_scheme_gets_a_warning(tmp_path):
    assert "do not deploy sikep434; its security: broken" in export(tmp_path, "sikep434/m4").stderr
    assert "**do not deploy**" in (tmp_path / "README.md").read_text()


def test_nothing_is_overwritten(tmp_path):
    (mine := tmp_path / "README.md").write_text("mine")
    for target in (tmp_path, mine):
        done = pkm4("export", "x448/m4", "--to", target)
        assert done.returncode == 2 and "exists already" in done.stderr
    assert [*tmp_path.iterdir()] == [mine] and mine.read_text() == "mine"
