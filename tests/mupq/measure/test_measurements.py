"""What benchmarks.py measures and stores."""

import pytest
from support import TOYS, pkm4, stored, succeeds


def measure(tmp_path, name, *options, platform="virtual"):
    results = tmp_path / f"results{len(list(tmp_path.iterdir()))}"
    succeeds("benchmarks", "-p", platform, "--results", results, *options, TOYS / name)
    (record,) = stored(results)
    return record


def test_a_record_has_every_figure_and_its_conditions(tmp_path):
    record = measure(tmp_path, "sound/ref", "-i", "3")
    conditions = record.conditions
    assert (conditions.platform, conditions.clock_mhz) == ("virtual", 24)
    assert (conditions.cycles, conditions.wait_states) == ("modelled", 0)
    assert "arm-none-eabi-gcc" in conditions.compiler and "-O3" in conditions.flags
    assert record.bytes == {"pk": 32, "sk": 32, "ct": 48, "ss": 16} and record.heap == 0
    assert list(record.operations) == ["keypair", "encaps", "decaps"]
    decaps = record.operations["decaps"]
    assert len(decaps.cycles) == 3 and 2 * 8000 < decaps.cycles[0] < 2 * 11000  # two permutations
    assert all(0.9 < hashing / total < 1 for hashing, total in decaps.hashing)
    assert record.size.linked > record.size.text > 0


def test_runs_repeat_exactly(tmp_path):
    first, second = (measure(tmp_path, "leaky/weight", "-i", "4") for _ in range(2))
    assert first.operations == second.operations
    assert len(set(first.operations["encaps"].cycles)) > 1


@pytest.mark.parametrize(
    ("platform", "memory"),
    [("virtual", "sram1"), ("virtual", "sram2"), ("virtual", "ccm"), ("mps2-an386", "sram1")],
)
def test_a_known_frame_measures_as_such(platform, memory, tmp_path):
    record = measure(tmp_path, "sound/frame", "--stack", memory, platform=platform)
    assert record.operations["encaps"].stack == 4000


def test_qemu_gives_no_cycles(tmp_path):
    record = measure(tmp_path, "sound/ref", platform="mps2-an386")
    assert record.conditions.cycles == "none"
    assert not any(s.cycles or s.hashing for s in record.operations.values())


def test_the_heap_is_reported_apart_from_the_stack(tmp_path):
    record = measure(tmp_path, "sound/heap")
    assert 20_000 <= record.heap < 25_000 and record.operations["encaps"].stack < 1000


def test_each_step_can_be_left_out(tmp_path):
    record = measure(tmp_path, "sound/ref", "--nospeed", "--nosize")
    samples = record.operations["keypair"]
    assert samples.stack and samples.hashing and not samples.cycles and not record.size
    record = measure(tmp_path, "sound/ref", "--nostack", "--nohashing")
    samples = record.operations["keypair"]
    assert samples.cycles and record.size and samples.stack is None and not samples.hashing


@pytest.mark.slow
def test_a_slow_scheme_gets_fewer_test_rounds():
    done = pkm4("test", "-p", "virtual", "-o", "debug", TOYS / "sound/slow")
    rounds = int(done.stdout.split("SUCCESSFUL (")[1].split()[0])
    assert 1 <= rounds < 10
