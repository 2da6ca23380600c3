"""pkm4 run."""

import random

import pytest
from bare_metal import assemble
from support import pkm4

from mupq import cli
from mupq.board import Board
from mupq.errors import Failure

HELLO = "serial_on; put 'h'; put 'i'; put 10"
TIMER = "function start_timer; poke 0x40000024, 1; peek r0, 0x40000024; bx lr"
SEND = (
    "function send; set r1, USART2; 1: ldr r2, [r1]; lsls r2, #24; bpl 1b; str r0, [r1, #4]; bx lr"
)


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    """In this process, which is quicker. Gives the status, the output and the messages."""
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(content, *options):
        (tmp_path / "image").write_bytes(content)
        return cli.main(["run", str(tmp_path / "image"), *options]), *capsys.readouterr()

    return run


def patched(content, at, data):
    return content[:at] + data + content[at + len(data) :]


def test_as_a_user_types_it(tmp_path):
    (tmp_path / "my firmware.elf").write_bytes(assemble(HELLO).content)
    done = pkm4("run", tmp_path / "my firmware.elf")
    assert (done.returncode, done.stdout) == (0, "hi\n")
    assert "idle after" in done.stderr


def test_a_bin_runs_as_its_elf_does(run):
    image = assemble(HELLO)
    elf, flat = run(image.content), run(image.flat()[1])
    assert elf[:2] == flat[:2] == (0, "hi\n")
    assert elf[2].partition(", in")[0] == flat[2].partition(", in")[0]


def test_a_reset_handler_may_return(run):
    status, output, notes = run(assemble(f"{HELLO}; bx lr").content)
    assert (status, output) == (0, "hi\n")
    assert "returned" in notes


def test_interrupts_go_on_printing_from_an_empty_loop(run):
    main = "serial_on; movs r4, #0; poke SYST_RVR, 0xFFFFFF; poke SYST_CSR, 3"
    handler = "function systick; adds r4, #1; cmp r4, #5; it hi; bxhi lr; put '.'; bx lr"
    assert run(assemble(main, handler).content)[:2] == (0, ".....")


def test_output_by_the_usarts_interrupt(run):
    main = "serial_on; movs r4, #'a'; poke NVIC_ISER+4, 1<<6; poke USART2+12, 0x2088"
    handler = """function usart2; set r0, USART2; str r4, [r0, #4]; adds r4, #1; cmp r4, #'z'
        it ls; bxls lr; poke USART2+12, 0x2008; bx lr"""
    assert run(assemble(main, handler).content)[:2] == (0, "abcdefghijklmnopqrstuvwxyz")


def test_the_seed_reaches_the_rng(run):
    main = """clock_24; serial_on; poke RCC_AHB2ENR, 1<<6; poke RNG, 4; put '>'
        .rept 8; put ' '; peek r0, RNG+8; and r0, #15; adds r0, #'a'; bl send; .endr"""
    content = assemble(main, SEND).content
    assert run(content, "--seed", "5") == run(content, "--seed", "5") != run(content)


def test_a_register_that_is_not_modelled_is_named_with_its_function(run):
    content = assemble(f"bl start_timer; {HELLO}", TIMER).content
    status, output, error = run(content)
    assert (status, output) == (1, "")
    assert (
        "not modelled, address 0x40000024 (TIM2+0x24)\nin start_timer\ncalled from reset" in error
    )
    status, output, notes = run(content, "--keep-going")
    assert (status, output, notes.count("TIM2+0x24")) == (0, "hi\n", 1)


def test_a_fault_follows_the_output_before_it(run):
    status, output, error = run(assemble(f"{HELLO}; peek r0, 0x30000000").content)
    assert (status, output) == (1, "hi\n")
    assert "fault: bus error on a data access, address 0x30000000\nin reset" in error


def test_a_busy_loop_meets_the_time_limit(run):
    status, _, error = run(assemble("1: adds r0, #1; b 1b").content, "--timeout", "0.01")
    assert status == 1
    assert "time limit of 0.01 s reached\nin reset" in error


DAMAGE = {
    "empty": (lambda elf, flat: b"", "empty"),
    "cut header": (lambda elf, flat: elf[:30], "truncated"),
    "cut bin": (lambda elf, flat: flat[:240], "may be truncated"),
    "64 bits": (lambda elf, flat: patched(elf, 4, b"\2"), "not for a 32-bit little-endian ARM"),
    "RISC-V": (lambda elf, flat: patched(elf, 18, b"\xf3"), "not for a 32-bit little-endian ARM"),
    "object file": (lambda elf, flat: patched(elf, 16, b"\1"), "not a linked program"),
    "another chip": (lambda elf, flat: patched(elf, 64, bytes(4)), "not linked for an STM32F407"),
    "more RAM": (lambda elf, flat: patched(flat, 0, b"\0\0\x0b\x20"), "stack pointer"),
    "ARM entry": (lambda elf, flat: patched(flat, 4, b"\0"), "reset vector"),
    "too long": (lambda elf, flat: flat + bytes(1 << 20), "exceeds the 1 MiB"),
    "hex": (lambda elf, flat: b":020000040800F2\r\n:00000001FF\r\n", "Intel HEX"),
    "noise": (lambda elf, flat: random.Random(0).randbytes(5000), "not an STM32F407 image"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_bad_image_is_named_with_its_cause(run, damage):
    change, cause = DAMAGE[damage]
    image = assemble(HELLO)
    status, _, error = run(change(image.content, image.flat()[1]))
    assert status == 1
    assert cause in error


def test_no_part_of_an_elf_file_loads():
    content = assemble(HELLO).content
    for size in range(4, len(content), 37):
        with pytest.raises(Failure, match="truncated"):
            Board(content[:size])


@pytest.mark.parametrize("seed", range(10))
def test_random_code_ends_in_a_modelled_fault(run, seed):
    vectors = assemble(HELLO).flat()[1][:8]
    status, _, error = run(vectors + random.Random(seed).randbytes(1 << 16), "--timeout", "5")
    assert status == 1
    assert "fault: " in error


def test_a_file_that_cannot_be_read_is_a_usage_error(tmp_path):
    for path in (tmp_path / "missing.elf", tmp_path):
        done = pkm4("run", path)
        assert done.returncode == 2
        assert f"cannot read {path}" in done.stderr
