"""The path to a physical board, through a pseudo-terminal and stand-ins for the flashers."""

import os
import re
import time
from types import SimpleNamespace

import pytest
import serial
from support import TOYS, full_unless, image, pkm4, stored

from mupq.board.timing_rules import RULES
from mupq.errors import Fatal
from mupq.platforms import attached, flashers
from mupq.system.process import is_installed

pytestmark = pytest.mark.slow

SOUND = TOYS / "sound/ref"
SPEED = "benchmarks", "--nostack", "--nohashing", "--nosize", "-i", "5", SOUND


def cycles(results):
    return [record.operations["decaps"].cycles for record in stored(results)]


@pytest.mark.parametrize("flasher", ["st-flash", "openocd"])
def test_a_board_gives_what_the_virtual_one_does(bench, flasher):
    done = bench.pkm4("benchmarks", "--flasher", flasher, SOUND, platform=())
    assert done.stdout.startswith(f"Running on the STM32F4 Discovery on {bench.port}\n"), done.text
    assert (
        bench.pkm4("benchmarks", "--results", "v", SOUND, platform=("-p", "virtual")).returncode
        == 0
    )
    (real,), (virtual,) = stored(bench.folder / "benchmarks"), stored(bench.folder / "v")
    assert (real.conditions.platform, real.conditions.cycles) == ("stm32f4discovery", "measured")
    assert real.operations == virtual.operations and bench.boots == 3


@pytest.mark.parametrize("flasher", [(), ("--flasher", "st-flash")])
def test_so_does_a_nucleo(bench, flasher):
    bench.chip, nucleo = "stm32l4r5", ("-p", "nucleo-l4r5zi")
    wrong = bench.pkm4("benchmarks", *flasher, SOUND, platform=nucleo)
    assert "the chip is 0x413, not an STM32L4R5 (0x470); nothing was erased" in wrong.stderr
    bench.attach(("0670FF", "0x0470"))
    done = bench.pkm4("benchmarks", *flasher, SOUND, platform=nucleo)
    assert done.stdout.startswith(f"Running on the Nucleo-L4R5ZI on {bench.port}\n"), done.text
    assert ("-f interface/stlink.cfg -f target/stm32l4x.cfg" in bench.log) == (not flasher)
    bench.pkm4("benchmarks", "--results", "v", SOUND, platform=("-p", "virtual-nucleo-l4r5zi"))
    (real,), (virtual,) = stored(bench.folder / "benchmarks"), stored(bench.folder / "v")
    assert (real.conditions.cycles, real.conditions.clock_mhz) == ("measured", 20)
    assert real.operations == virtual.operations
    report = pkm4("convert", "md", "--results", "v", "--baseline", "benchmarks", cwd=bench.folder)
    assert "The model is off by 0.00%" in report.stdout


def test_the_other_nucleo_is_flashed_as_in_pqm4(bench):
    bench.chip = "stm32l476"
    bench.attach(("0670FF", "0x0415"))
    assert bench.pkm4("test", SOUND, platform=("-p", "nucleo-l476rg")).returncode == 0
    assert "--reset write" in bench.log


def test_openocd_gives_the_advice_on_wiring(bench):
    bench.attach()
    said = bench.pkm4("test", SOUND, platform=("-p", "nucleo-l4r5zi")).stderr
    assert all(words in said for words in ("CN1", "CN4", "-p virtual-nucleo-l4r5zi", "open failed"))


def test_st_flash_gets_the_probe_and_pqm4s_extra_arguments(bench):
    assert bench.pkm4(*SPEED, MUPQ_ST_FLASH_ARGS="--connect-under-reset").returncode == 0
    due = r"--connect-under-reset --serial 066DFF --reset write \S+\.bin 0x08000000\n"
    assert re.fullmatch(due, bench.log)


@pytest.mark.parametrize("command", [("test", "--t-test", "5"), ("test",), ("testvectors",)])
def test_the_other_commands_run_there(bench, command):
    assert bench.pkm4(*command, SOUND).returncode == 0


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("address", r"encaps: fault: bus error.*0x30000000.*\n +in poke \(planted.c:\d+\)"),
        ("recursion", r"encaps: stack overflow: the limit is 0x2000"),
        ("frame", r"encaps: stack overflow: the limit is 0x2000"),
    ],
)
def test_its_fault_handler_reports_over_the_line(bench, fault, message):
    assert re.search(message, bench.pkm4("test", TOYS / "broken" / fault).stdout)


def late(text):
    time.sleep(1)
    return text


def stale(text):
    return re.sub(rb"@run \d+", b"@run 1", text).replace(b"cycles:\n", b"cycles:\n9") + text


@pytest.mark.parametrize("damage", [late, stale, lambda text: b"\xff\x00=#" + text])
def test_late_starts_old_output_and_noise_do_no_harm(bench, damage):
    bench.damage = [damage]
    assert bench.pkm4(*SPEED).returncode == 0 and bench.boots == 1
    assert [len(set(counts)) for counts in cycles(bench.folder / "benchmarks")] == [1]


def drop_digit(text):
    at = text.rindex(b"decaps cycles:\n") + 16
    return text[:at] + text[at + 1 :]


DAMAGE = {
    "start dropped": (lambda text: text[40:], "start marker did not come; the last bytes"),
    "silent": (lambda _: b"", "the board sent nothing; check that PA2"),
    "wrong baud": (lambda _: b"\xf8\x80" * 9, r"received were b'\xf8\x80"),
    "digit dropped": (drop_digit, "serial text is damaged"),
    "end dropped": (lambda text: text[:-5], "stops in the middle of a line"),
}


@pytest.mark.parametrize("name", [full_unless(n in ("silent", "digit dropped"), n) for n in DAMAGE])
def test_damage_gets_one_retry(bench, name):
    damage, message = DAMAGE[name]
    bench.damage = [damage, damage, damage]
    done = bench.pkm4(*SPEED, "--timeout", "3")
    assert done.returncode == 1 and message in done.stdout, done.text
    assert bench.boots == 2 and stored(bench.folder / "benchmarks") == []
    assert bench.pkm4(*SPEED, "--timeout", "3").returncode == 0
    (counts,) = cycles(bench.folder / "benchmarks")
    assert bench.boots == 4 and counts == counts[:1] * 5


def test_a_board_that_stops_meets_the_time_limit(bench):
    bench.damage = [lambda text: text[: text.index(b"encaps\n") + 7]]
    done = bench.pkm4(*SPEED, "--timeout", "3")
    assert done.returncode == 1 and "round 1, encaps: time limit" in done.stdout


def test_a_pulled_cable_loses_no_finished_round(bench):
    def pull_after_two_rounds(text):
        bench.send(b"@crc".join(text.split(b"@crc")[:3]))
        while serial.Serial.in_waiting.fget(SimpleNamespace(fd=bench.adapter)) or time.sleep(0.5):
            pass
        bench.pull_cable()

    bench.damage = [bytes, pull_after_two_rounds]
    done = bench.pkm4(*SPEED, TOYS / "sound/heap", TOYS / "sound/frame")
    assert done.returncode == 1 and f"{bench.port} is gone; check its cable" in done.stderr
    assert "1 passed, 2 not finished" in done.stdout
    assert sorted(map(len, cycles(bench.folder / "benchmarks"))) == [2, 5]


def test_a_failed_write_is_retried_once_and_then_quoted(bench):
    (bench.folder / "refusals").write_text("flash loader run error\n")
    assert bench.pkm4(*SPEED).returncode == 0
    (bench.folder / "refusals").write_text("flash loader run error\n" * 3)
    done = bench.pkm4(*SPEED)
    assert done.returncode == 1 and bench.log.count("write") == 4
    assert re.search(r"st-flash --serial .* status 255:\nflash loader run error", done.stderr)


def test_a_flasher_that_hangs_is_stopped(bench):
    (bench.folder / "st-flash").write_text("#!/bin/sh\necho erasing\nsleep 1000\n")
    done = bench.pkm4(*SPEED, "--timeout", "1")
    assert done.returncode == 1 and "did not finish in 1 s" in done.stderr


@pytest.mark.parametrize("flasher", ["st-flash", "openocd"])
@pytest.mark.parametrize(
    ("probes", "message"),
    [
        ([], "no ST-LINK probe"),
        ([("AA", "0x0470")], "the chip is 0x470, not an STM32F405/407"),
        ([("AA", "0x413"), ("BB", "0x413")], r"several probes.*--probe SERIAL:\n  AA.*\n  BB"),
    ],
)
def test_nothing_is_erased_without_one_right_chip(bench, flasher, probes, message):
    bench.attach(*probes)
    done = bench.pkm4(*SPEED, "--flasher", flasher)
    assert done.returncode == 1 and re.search(message, done.stderr), done.text
    assert ".bin" not in bench.log and "virtual STM32" not in done.stdout


def test_one_of_several_probes_can_be_chosen(bench):
    bench.attach(("AA", "0x470"), ("BB", "0x413"))
    assert bench.pkm4(*SPEED, "--probe", "bb").returncode == 0 and "--serial BB" in bench.log


def test_without_a_discovery_the_default_is_the_virtual_one(bench):
    bench.attach(("AA", "0x470"))
    done = bench.pkm4(*SPEED, platform=())
    assert done.stdout.startswith("Running on the virtual") and done.returncode == 0


def test_a_missing_or_busy_port_is_named_with_the_cure(bench):
    missing = bench.folder / "ttyUSB9"
    assert f"{missing}: it does not exist; plug" in bench.pkm4(*SPEED, port=missing).stderr
    assert "name a serial port with -u" in bench.pkm4(*SPEED, port=bench.folder / "probes").stderr
    with serial.Serial(bench.port, exclusive=True):
        done = bench.pkm4(*SPEED)
    assert done.returncode == 1 and "it is busy; close" in done.stderr and bench.log == ""


def test_a_forbidden_port_is_named_with_the_cure(monkeypatch):
    def forbid(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(os, "open", forbid)  # root may open anything
    with pytest.raises(Fatal, match="port: permission denied; run `sudo usermod -aG dialout"):
        attached.open_port("port")


def test_the_only_usb_port_is_taken_and_several_are_listed(bench, monkeypatch):
    ports = [SimpleNamespace(device="ttyS0", vid=None, description="n/a")]
    monkeypatch.setattr(attached.list_ports, "comports", lambda: ports)
    with pytest.raises(Fatal, match="no USB serial port"):
        attached.only_port("")
    ports.append(SimpleNamespace(device=bench.port, vid=0x403, description="FT232R"))
    assert bench.port in attached.only_port("")
    ports.append(SimpleNamespace(device="ttyACM0", vid=0x483, description="ST-LINK"))
    with pytest.raises(Fatal, match=r"several serial ports.*FT232R.*ttyACM0 \(ST-LINK\)"):
        attached.only_port("")


@pytest.mark.parametrize(
    ("flasher", "words"), [("st-flash", "Found 0"), ("openocd", "open failed")]
)
def test_the_real_flashers_with_no_probe(bench, flasher, words):
    if not is_installed(flasher) or flashers.probes()[0]:
        pytest.skip(f"needs {flasher}, and no probe")
    done = pkm4("test", "-p", "stm32f4discovery", "-u", bench.port, "--flasher", flasher, SOUND)
    assert done.returncode == 1 and "no ST-LINK probe" in done.stderr and words in done.stderr


def restarting(text):
    """Cut in every kind of line, before and after whole rounds, with noise at each reset."""
    return b"".join(text[:cut] + b"\xfe" for cut in range(20, len(text) // 2, 13)) + text


def test_any_number_of_restarts_does_no_harm(bench):
    bench.damage = [restarting] * 2
    assert bench.pkm4(*SPEED).returncode == 0 and bench.boots == 1
    assert list(map(len, cycles(bench.folder / "benchmarks"))) == [5]
    assert bench.pkm4("testvectors", "--count", "6", SOUND).returncode == 0 and bench.boots == 2


def test_a_board_that_only_ever_restarts_meets_the_time_limit(bench):
    bench.damage = [lambda text: text[: text.index(b"keypair\n") + 8] * 30]
    assert "the board started 30 times" in bench.pkm4(*SPEED, "--timeout", "2").stdout


def test_the_firmware_disarms_vector_catch():
    """It writes DEMCR, at 0xE000E000 + 3580, without reading it."""
    code = image(SOUND, "test").binutil("objdump", "-d", "--disassemble=cycles_start", "{}")
    assert re.search(r"str.*#3580\]", code) and not re.search(r"ldr.*#3580\]", code)


@pytest.mark.parametrize("extra", ["", "--connect-under-reset"])
def test_probing_resets_nothing_unless_asked(bench, extra):
    assert bench.pkm4(*SPEED, platform=(), MUPQ_ST_FLASH_ARGS=extra).returncode == 0
    lines = (bench.folder / "probed").read_text().splitlines()
    assert set(lines) == {f"--probe {extra or '--hot-plug'}"}


@pytest.mark.parametrize("options", [(), ("-p", "stm32f4discovery", "--flasher", "openocd")])
def test_a_probe_without_permission_is_named_with_the_cure(bench, options):
    words = "Could not open USB device 0x0483:0x374b, access error.\nFound 0 stlink programmers\n"
    (bench.folder / "probes").write_text("" if options else words)
    (bench.folder / "idcode").write_text("Error: libusb_open() failed with LIBUSB_ERROR_ACCESS\n")
    done = bench.pkm4(*SPEED, platform=options)
    assert done.returncode == 1 and "udev rules" in done.stderr and "Running" not in done.stdout


@pytest.mark.parametrize(("cpuid", "status"), [("410fc241", 0), ("412fc230", 1)])
def test_openocd_takes_revision_a_but_not_an_f2(bench, cpuid, status):
    (bench.folder / "idcode").write_text(f"0xe0042000: 20006411\n0xe000ed00: {cpuid}\n")
    assert bench.pkm4(*SPEED, "--flasher", "openocd", "--probe", "AA").returncode == status
    assert "if {[catch {adapter serial AA}]} {hla_serial AA}" in bench.log


def test_the_time_is_said_before_anything_is_flashed(bench):
    (bench.folder / "refusals").write_text("no\n" * 2)
    minutes = []
    for count in ("10", "100"):
        said = bench.pkm4("benchmarks", "-i", count, "sikep751/m4").stdout
        minutes.append(int(re.search(r"This will take about (\d+) minutes", said)[1]))
        (bench.folder / "refusals").write_text("no\n" * 2)
    assert 8 * minutes[0] < minutes[1] < 11 * minutes[0] and bench.boots == 0


def test_selftest_finds_no_difference_and_then_the_one_that_there_is(bench):
    done = bench.pkm4("selftest")
    tried = re.search(r"- 0 of (\d+) timing rules differ", done.stdout)
    assert done.returncode == 0 and tried and int(tried[1]) >= len(RULES)
    umaal, divide = bytes.fromhex("e5fb6634"), bytes.fromhex("b2fbf0f3")
    bench.alter = lambda flash: flash.replace(umaal * 8, umaal * 7 + divide)
    done = bench.pkm4("selftest")
    assert done.returncode == 1 and "| 1 dependent UMAALs | 9 | 8 | -1 |" in done.stdout
    assert "- 1 of" in done.stdout and "| x448/m4 derive |" in done.stdout
