"""The drivers on the AVR, as a user meets them."""

import json
import os
import re
import shutil
import subprocess

import pytest
from avr_support import LARGER, MEGA, mine, opened
from gdb_session import debug
from stand_in import FLASHER, running_bench
from support import image, in_decaps, pkm4, planted_line, stored

from mupq.errors import Failure

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("primitive", ["crypto_dh", "crypto_kem", "crypto_sign"])
def test_a_new_folder_works(primitive, tmp_path):
    assert pkm4("new", f"{primitive}/mine/avr", cwd=tmp_path).returncode == 0
    done = pkm4("test", "-i", "1", f"{primitive}/mine/avr", cwd=tmp_path)
    assert done.returncode == 0 and "virtual Arduino Mega" in done.stdout, done.text
    assert "warning" not in done.text


RECURSES = "int deep(int n) { volatile char room[99]; room[0] = n; return deep(n + 1) + room[0]; }"
FAILURES = {
    "null": ("*(volatile char *)sink = 1;", "fault: a null pointer"),
    "beyond": (
        "*(volatile char *)0x4000 = 1;",
        "fault: an access beyond the end of RAM, address 0x00804000",
    ),
    "undefined": ('__asm__(".word 0xFFFF");', "fault: undefined instruction"),
    "restart": ("((void (*)(void))(uint16_t)sink)(); sink++;", "a jump to address zero"),
    "interrupt": ("*(volatile char *)0x6F = 1;", "not modelled, address 0x0080006f (TIMSK1"),
    "overflow": ("sink = deep(0);", "stack overflow"),
    "spins": ("for (;;) {}", "it would never return"),
    "aborts": ("abort();", "called exit or abort"),
    "registers": ('__asm__ volatile("inc r3");', "did not preserve r3"),
    "zero": ('__asm__ volatile("inc r1");', "did not preserve r1"),
    "timer": ("*(volatile char *)0x81 = 2;", "leave Timers 0 to 3 alone"),
    "overrun": ("ss[CRYPTO_BYTES] ^= 1;", "wrote past the end of ss"),
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_is_named(name, tmp_path):
    code, words = FAILURES[name]
    folder = mine(tmp_path, in_decaps(code), head=f'register char kept __asm__("r3");\n{RECURSES}')
    done = pkm4("test", "-i", "1", folder)
    assert done.returncode == 1 and words in done.text and "decaps" in done.text, done.text
    if name in ("null", "beyond"):
        assert planted_line(folder) in done.text


def test_a_folder_that_does_not_fit_is_sent_to_the_larger_chip(tmp_path):
    folder = mine(tmp_path, in_decaps("room[sink] = 1;"), head="volatile char room[9000];")
    said = pkm4("test", "-i", "1", folder).text
    assert re.search(rf"\d+ bytes of RAM needed, 8192 available \(-p {LARGER} has 16 KiB", said), (
        said
    )
    assert pkm4("test", "-i", "1", "-p", LARGER, folder).returncode == 0


FLASH_TABLE = "static const __flash uint8_t table[256] = {1, 2};"
SMALL_FRAMES = "".join(
    f"__attribute__((noinline)) char unset{n}(void) {{ volatile char x[{n}]; return x[{n - 1}]; }}"
    for n in (1, 3, 4)
)
CHECKS = {
    "branch": ("--constant-time", "if (sk[0] > 9) sink = 1;", "secret-dependent branch"),
    "skip": (
        "--constant-time",
        "if (sk[0] & 4) *(volatile char *)ss = 0;",
        "secret-dependent branch",
    ),
    "table": ("--constant-time", "sink = table[sk[1]];", "secret-dependent address"),
    "library": ("--constant-time", "sink = (uint64_t)*(uint32_t *)sk * sink >> 32;", "__muldi3"),
    "selection": ("--constant-time", "sink = (int8_t)sk[0] >> 7;", ""),
    "selected": (
        "--constant-time",
        'char x = 0; __asm__("sbrc %1, 0\\n inc %0" : "+r"(x) : "r"(sk[0])); sink = table[+x];',
        "secret-dependent address",
    ),
    "declassified": ("--constant-time", "crypto_declassify(sk, 1); sink = table[sk[0]];", ""),
    "read": ("--memory", "sink = ct[CRYPTO_CIPHERTEXTBYTES];", "read outside (offset 32 of ct"),
    "unset": (
        "--memory",
        "volatile char x[4]; if (x[sink & 3] > 9) sink = 0;",
        "uninitialised data decides",
    ),
    **{
        f"a frame of {size}": ("--memory", f"if (unset{size}() > 9) sink = 0;", "data decides")
        for size in (1, 3, 4)
    },
    "below": ("--memory", "*(volatile char *)(*(char **)0x5D - 9) = 0;", "below the stack pointer"),
    "heap": ("--memory", "char *volatile p = malloc(9); p[8] = 1; free(realloc(p, 20));", ""),
    "freed": (
        "--memory",
        "char *volatile p = calloc(9, 1); free(p); sink = *p;",
        "a freed heap block",
    ),
    "past": ("--memory", "volatile char *p = malloc(9); p[9] = 1;", "offset 9 of a heap block"),
}


@pytest.mark.parametrize("name", CHECKS)
def test_the_checks_find_what_is_there_and_no_more(name, tmp_path):
    option, code, words = CHECKS[name]
    head = f'#include "crypto_declassify.h"\n{FLASH_TABLE}{SMALL_FRAMES}'
    folder = mine(tmp_path, in_decaps(code), head=head)
    done = pkm4("test", option, "-i", "1", folder)
    assert done.returncode == bool(words) and words in done.text, done.text
    assert not words or planted_line(folder) in done.text


@pytest.mark.parametrize(
    ("code", "named"),
    [("TCNT1 = 0", "Timer 1"), ("TCNT2--", "Timer 2"), ("GTCCR = 1", "prescaler")],
)
def test_a_write_to_a_timer_is_named(code, named, tmp_path):
    folder = mine(tmp_path, in_decaps(f"{code};"), head="#include <avr/io.h>")
    done = pkm4("benchmarks", "--results", tmp_path / "r", folder)
    assert done.returncode == 1 and named in done.stdout and planted_line(folder) in done.stdout


@pytest.mark.parametrize(("code", "is_sound"), [("", True), ("TCNT1 -= 100;", False)])
def test_simavr_runs_the_elf_and_the_firmware_itself_sees_a_timer_change(code, is_sound, tmp_path):
    if not shutil.which("simavr"):
        pytest.skip("simavr is not installed")
    folder = mine(tmp_path, in_decaps(code), head="#include <avr/io.h>")
    (tmp_path / "a.elf").write_bytes(image(folder, "speed", board="arduino-mega").content)
    command = ["simavr", "-m", "atmega2560", "-f", "16000000", tmp_path / "a.elf"]
    said = subprocess.run(command, capture_output=True, text=True, timeout=300).stderr
    assert ("OK KEYS" in said, "leave Timers" in said) == (is_sound, not is_sound), said


def test_random_bytes_are_counted_but_not_their_time(tmp_path):
    def measured(size):
        more = f"static uint8_t more[900]; randombytes(more, {size});"
        folder = mine(tmp_path / str(size), in_decaps(more))
        done = pkm4("benchmarks", "--profile", "--results", results := folder.parent / "r", folder)
        assert done.returncode == 0, done.text
        (record,) = stored(results)
        return record.operations["decaps"], " ".join(done.stdout.split()), results

    (few, _, _), (many, said, results) = measured(1), measured(900)
    assert few.cycles == many.cycles == [sum(call.own_cycles for call in many.profile)]
    assert (few.drawn, many.drawn) == ([1], [900])
    assert (
        "mine/avr decaps 900" in said and "randombytes is seeded, and its time is left out" in said
    )
    document = json.loads(pkm4("convert", "json", "--results", results).stdout)
    assert document["results"][0]["operations"]["decaps"]["random_bytes"] == 900


def test_the_stack_the_heap_and_what_a_folder_prints(tmp_path):
    code = 'volatile char room[500]; room[0] = 1; printf("n=%d\\n", room[0]);'
    code += "char *volatile p = malloc(100); free(p);"
    folder = mine(tmp_path, in_decaps(code), head="#include <stdio.h>")
    done = pkm4("benchmarks", "-v", "--results", tmp_path / "r", folder)
    assert done.returncode == 0, done.text
    (record,) = stored(tmp_path / "r")
    assert "n=1" in done.text and 100 <= record.heap < 120
    assert 500 < record.operations["decaps"].stack < 700


def test_the_t_test_sees_no_difference_in_constant_time_code():
    done = pkm4("test", "--t-test", "2", "rlwe256ct/avr")
    assert done.returncode == 0, done.text


def test_a_folder_for_another_processor_is_named_as_such():
    said = pkm4("test", "-p", "virtual", "x25519/avr").text
    assert "it is for the AVR, and for the Cortex-M4 it does not build" in said


def test_signatures_stay_within_the_megas_longest_message(tmp_path):
    folder = mine(tmp_path, primitive="crypto_sign")
    shutil.copytree(folder, folder.with_name("ref"))
    assert pkm4("testvectors", folder).returncode == 0
    assert "the limit here, of 64 bytes" in pkm4("testvectors", "--count", "9", folder).text


def test_options_that_the_avr_lacks_are_refused():
    for option, words in (
        ("--compiler=clang", "not supported for Arduino"),
        ("--clock=24", "at 16 MHz"),
    ):
        done = pkm4("benchmarks", option, "x25519/avr")
        assert done.returncode == 2 and words in done.text


SOURCE = """
volatile int counter;
__attribute__((noinline)) int bump(int by) { counter += by; return counter; }
int work(int n) { for (int k = 1; k <= n; k++) bump(k); return counter; }
int last(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k) {
    return a + b + c + d + e + f + g + h + 10 * i + 100 * j - 1000 * k;
}
void spoil(void) { __asm__ volatile("inc r28"); }
"""


def test_functions_are_called_by_avr_gccs_convention(tmp_path):
    (tmp_path / "work.c").write_text(SOURCE)
    for platform in MEGA, LARGER:
        library = opened(tmp_path, platform=platform)
        assert library.call("last", *[0] * 8, 1, 2, 3).value == -2790
        with pytest.raises(Failure, match="did not preserve r28"):
            library.call("spoil")
    said = pkm4("call", "-p", MEGA, "--json", tmp_path, "bump", "5").stdout
    assert json.loads(said) == {
        "cycles": 19,
        "stack": 3,
        "value": 5,
        "buffers": [],
        "estimated": [],
    }
    assert "does not fit 16 bits" in pkm4("call", "-p", MEGA, tmp_path, "bump", "70000").text


@pytest.mark.skipif(not shutil.which("avr-gdb"), reason="GDB is not installed")
def test_gdb(tmp_path):
    (tmp_path / "work.c").write_text(SOURCE)
    gdb, said, status = debug(
        ("call", "--gdb", "-p", MEGA, tmp_path, "work", 3),
        *("break bump", "continue", "continue", "print by", "backtrace", "delete"),
        *("watch counter", "continue", "delete", "set var counter = 1000", "stepi", "continue"),
    )
    assert "$1 = 2" in gdb and re.search(r"#1 .* in work", gdb) and "New value = 3" in gdb, gdb
    assert status == 0 and "value: 1003" in said, said


def test_run_finds_the_chip_of_an_image(tmp_path):
    for board, title in ("arduino-mega", "Arduino Mega"), ("atmega1284p", "ATmega1284P"):
        (file := tmp_path / "a.elf").write_bytes(
            image("crypto_kem/rlwe256/avr", "speed", board=board).content
        )
        done = pkm4("run", file)
        assert done.returncode == 0 and "decaps cycles:" in done.stdout and title in done.stderr
    assert "for another AVR" in pkm4("run", "-p", MEGA, file).text


@pytest.fixture
def bench(tmp_path):
    (tmp_path / "avrdude").write_text(FLASHER.replace("[^ {]", "[^ {:]"))
    (tmp_path / "avrdude").chmod(0o755)
    for bench in running_bench(tmp_path):
        bench.chip, bench.bootloader_seconds = "atmega2560", 0.5
        yield bench


def test_a_mega_is_flashed_through_its_bootloader(bench):
    folder, mega = mine(bench.folder), ("-p", "arduino-mega")
    done = bench.pkm4("benchmarks", "--nostack", "--nohashing", folder, platform=mega)
    assert done.returncode == 0 and "cycles measured on a board" in done.stdout, done.text
    assert bench.log.startswith(f"-p m2560 -c wiring -P {bench.port} -b 115200 -D -U flash:w:")
    assert pkm4("benchmarks", "--results", bench.folder / "twin", folder).returncode == 0
    (real,), (twin,) = stored(bench.folder / "benchmarks"), stored(bench.folder / "twin")
    assert real.operations["encaps"].cycles == twin.operations["encaps"].cycles

    (bench.folder / "refusals").write_text("expected signature for ATmega2560 is 1E 98 01\n" * 2)
    assert "expected signature" in bench.pkm4("test", folder, platform=mega).text
    assert "does not exist" in bench.pkm4("test", folder, platform=mega, port=os.devnull + "0").text
