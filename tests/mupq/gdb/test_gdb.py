"""--gdb, driven by GDB itself."""

import re
import shutil
import socket
import subprocess

import pytest
from gdb_session import attach_command, debug
from support import ROOT, in_decaps, pkm4, placeholder, planted_line, start

pytestmark = pytest.mark.skipif(not shutil.which("gdb-multiarch"), reason="GDB is not installed")

SOURCE = """
volatile int counter;
__attribute__((noinline)) int bump(int by) { counter += by; return counter; }
int work(int n) { for (int k = 1; k <= n; k++) bump(k); return counter; }
int crash(volatile int *p) { counter = 1; return p[1]; }
void spin(void) { for (;;) counter++; }
"""


@pytest.fixture
def call(tmp_path):
    (tmp_path / "work.c").write_text(SOURCE)
    return lambda *words: ("call", "--gdb", tmp_path, *words)


def test_breakpoints_steps_and_changes_to_registers_and_memory(call):
    gdb, said, status = debug(
        call("work", 3),
        *("break bump", "continue", "backtrace", "continue", "print by", "set $r0 = 100"),
        *("set var counter = 1000", "delete", "finish", "stepi", "continue"),
    )
    assert re.search(r"#1 .* in work \(.*work.c:4", gdb) and "$1 = 2" in gdb, gdb
    assert "Value returned is $2 = 1100" in gdb and "exited normally" in gdb
    assert status == 0 and "value: 1103" in said


def test_stepping_and_watching_do_not_change_the_count(call):
    plain = pkm4(*(word for word in call("work", 3) if word != "--gdb")).stdout
    cycles = re.search(r"cycles: (\d+)", plain)[1]
    commands = "monitor cycles", "watch counter", "continue", "continue", "delete"
    gdb, said, _ = debug(call("work", 3), *commands, "rwatch counter", "continue", "stepi 500")
    assert re.search(r"Old value = 1\s+New value = 3", gdb) and "Value = 3" in gdb, gdb
    gdb, said, _ = debug(call("work", 3), "watch counter", "continue", "delete", "stepi 500")
    assert f"cycles: {cycles}\n" in said


def test_the_monitor_counts_cycles(call):
    commands = "break *bump", "continue", "monitor cycles", "stepi", "monitor cycles", "detach"
    gdb, said, status = debug(call("work", 3), *commands)
    before, (after, step) = re.findall(r"(\d+) cycles \(\+(\d+)\)", gdb)
    assert int(after) - int(before[0]) == int(step) in (1, 2, 3)
    assert status == 0 and "value: 6" in said


def test_a_fault_stops_at_its_instruction(call):
    gdb, said, status = debug(call("crash", "0x70000000"), "continue", "x/i $pc", "continue")
    assert "SIGSEGV" in gdb and re.search(r"=> .*<crash\+\d+>:\s+ldr\s+r0, \[r0, #4\]", gdb), gdb
    assert "address 0x70000004" in gdb and "exited with code 01" in gdb
    assert status == 1 and "bus error" in said


@pytest.mark.slow
@pytest.mark.parametrize("opt", ["speed", "size"])  # the small Keccak moves SP in its loop
def test_a_backtrace_passes_through_generated_assembly_and_the_fpu_shows(opt):
    gdb, _, status = debug(
        ("test", "-i", "1", "-o", opt, "--gdb", "ml-kem-512/m4"),
        *("break KeccakF1600_StatePermute", "continue", "delete", "stepi 700", "backtrace"),
        *("set $old = $s31", "set $s31 = 1.5", "print $s31", "print/x $d15", "print $fpscr"),
        *("set $s31 = $old", "continue"),
    )
    assert re.search(r"(?s)#0 .*keccak_m4.S.* in crypto_kem_keypair", gdb), gdb
    assert "$1 = 1.5" in gdb and "exited normally" in gdb and status == 0


def test_a_failed_check_stops_before_the_run_ends(tmp_path):
    folder = placeholder(tmp_path, in_decaps("sink = *(volatile uint32_t *)0x70000000;"))
    gdb, said, status = debug(("test", folder, "--gdb"), "continue", "backtrace")
    assert re.search(rf"#0 .*{planted_line(folder)}", gdb), gdb
    assert status == 1 and "FAILED" in said


def test_any_image_on_a_port_of_ones_choice(tmp_path):
    elf, source = tmp_path / "my tasks.elf", ROOT / "tests/mupq/gdb/two_tasks.c"
    flags = "-mcpu=cortex-m4", "-mthumb", "-g", "-nostdlib", "-e", "reset", "-Wl,-Ttext=0x08000040"
    flags += ("-Wl,--section-start=.vectors=0x08000000,-Tbss=0x20000000",)
    subprocess.run(["arm-none-eabi-gcc", *flags, source, "-o", elf], check=True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"cannot listen on port {port}" in pkm4("run", elf, "--gdb", port).stderr
    gdb, said, status = debug(("run", elf, "--gdb", port), "break second", "continue", "continue")
    assert "Breakpoint 1, second" in gdb and re.search(r"(?s)SIGSEGV.*fails \(\)", gdb), gdb
    assert status == 1 and re.findall(r"(?:in|called from) (\w+) \(", said) == ["fails", "second"]


def test_ctrl_c_in_gdb_stops_the_board_and_kill_ends_the_run(call):
    with start(*call("spin")) as running:
        host, port = attach_command(running)[-1].split()[-1].split(":")
        with socket.create_connection((host, int(port))) as link, link.makefile("rb") as answers:
            link.sendall(b"$mzz#00$c#63\x03")
            assert answers.read(16) == b"+$E01#a6+$T02#b6"
            link.sendall(b"$k#6b")
            assert host == "127.0.0.1" and running.wait(60) == 130


def test_it_takes_one_folder_on_a_virtual_board():
    assert "--gdb takes one folder" in pkm4("test", "--gdb", "x448").stderr
    assert "needs the virtual board" in pkm4("test", "-p", "host", "--gdb", "x448/ref").stderr
