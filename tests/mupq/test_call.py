"""pkm4 call and open_folder, starting from docs/guide/workbench.md."""

import json
import re
import shutil

import pytest
from gdb_session import debug
from support import blocks, follow, in_decaps, pkm4, placeholder, succeeds

from mupq.errors import Failure
from mupq.workbench import open_folder

MAKE, CALL, TEST = blocks("workbench.md")


@pytest.fixture
def kernel(tmp_path):
    follow(MAKE, tmp_path)
    return tmp_path / "adder"


def call(*arguments):
    done = succeeds("call", "--json", *arguments)
    return json.loads(done.stdout)


def test_the_manuals_calls(kernel):
    said = follow(CALL, kernel.parent)
    assert "argument 1: ffffffff00000000" in said
    cycles = re.findall(r"cycles: (\d+)", said)[1]
    assert re.search(rf"(?m)^{cycles} cycles; stalls: .*branch", said)


def test_the_manuals_test(kernel):
    assert "1 passed" in follow(TEST.replace(".venv/bin/python", "python3"), kernel.parent)


@pytest.mark.skipif(not shutil.which("gdb-multiarch"), reason="GDB is not installed")
def test_the_manuals_debugging(kernel):
    words = blocks("workbench.md", "console")[0].splitlines()[0].split()[4:]
    commands = blocks("workbench.md", "gdb")[0].splitlines()
    gdb, _, status = debug(("call", kernel, *words), *commands)
    assert "Old value = 0" in gdb and " cycles (+" in gdb and "exited normally" in gdb, gdb
    assert status == 0


def test_every_form_of_argument(kernel):
    (kernel / "b.bin").write_bytes(b"\2\0\0\x80")
    got = call(kernel, "add", "zeros:4", "hex:ff FF ff ff", f"file:{kernel / 'b.bin'}", "0x1")
    assert (got["value"], got["buffers"]) == (1, ["01000080", "ffffffff", "02000080"])
    assert got["cycles"] == open_folder(kernel).call("add", bytearray(4), *[bytes(4)] * 2, 1).cycles
    one, same, other = (call(kernel, "strlen", "random:900", "--seed", n) for n in (1, 1, 2))
    assert one == same != other and one["value"] == bytes.fromhex(one["buffers"][0]).index(0)
    assert call(kernel, "abs", "-5")["value"] == 5


def test_assembly_with_more_than_four_arguments_beside_a_main(kernel):
    (kernel / "main.c").write_text("int elsewhere(void);\nint main(void) { return elsewhere(); }\n")
    (kernel / "fifth.s").write_text(
        "\ufeff.syntax unified\n.thumb\n.global fifth\nfifth: push {r4, lr}\n"
        "ldr r0, [sp, #8]\npop {r4, pc}\n"
    )
    done = pkm4("call", kernel, "fifth", 1, 2, 3, 4, "-7", "-p", "virtual-nucleo-l4r5zi")
    assert "stack: 8 bytes\nvalue: -7 (0xfffffff9)" in done.stdout
    assert "nothing defines elsewhere" in done.stderr


def test_it_works_while_the_scheme_is_wrong(tmp_path):
    head = '#include "hal.h"\nint triple(int x) { hal_send_str("hello"); return 3 * x; }'
    folder = placeholder(tmp_path, in_decaps("ss[0] ^= 1;"), head=head)
    done = pkm4("call", "mine/m4", "triple", 14, cwd=tmp_path)
    assert "value: 42" in done.stdout and done.stderr == "hello\n"
    assert pkm4("test", "-p", "virtual", folder).returncode == 1


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("ad", 1, "no symbol ad; did you mean add?"),
        ("add zeros:4 zeros:8 zeros:8 2 --limit 5", 1, "add: time limit"),
        ("add zeros:4 random:8 zeros:8 2", 1, "add wrote to argument 0 at offset 4"),
        ("add zeros:4 0x70000000 zeros:4 1", 1, "address 0x70000000\nin add (add.c:7)"),
        ("add zeros:200000", 1, "bytes of RAM"),
        ("add zeros:99999999999", 2, "longer than the limit"),
        ("add hex:123", 2, "'hex:123' is not an integer, hex:BYTES"),
        ("add 4294967296", 2, "does not fit 32 bits"),
        ("add file:/no/such", 2, "cannot read /no/such"),
        ("add -p host", 2, "needs a virtual board"),
        ("add --clock 120", 2, "runs at 24 or 168 MHz"),
    ],
)
def test_what_goes_wrong_is_named(kernel, arguments, status, message):
    done = pkm4("call", kernel, *arguments.split())
    assert done.returncode == status and message in done.stderr, done.text


def test_a_scheme_or_an_empty_directory_is_not_a_folder(tmp_path):
    assert "name one folder: x448/m4, " in pkm4("call", "x448", "f").stderr
    assert "has no .c, .s or .S file" in pkm4("call", tmp_path, "f").stderr


def test_build_options_and_common_functions_from_python(kernel):
    (kernel / "n.c").write_text("int n(void) { return N; }\n")
    opened = open_folder(kernel, cflags="-DN=9", opt="size", also=["sha256"])
    assert opened.call("n").value == 9
    opened.call("sha256", digest := bytearray(32), b"abc", 3)
    assert digest.hex().startswith("ba7816bf")
    with pytest.raises(Failure, match="does not build"):
        open_folder(kernel)
