"""Our own firmware on the virtual board: the 64-bit count, --stack, --clock and --profile."""

import json
import re

import pytest
from support import ROOT, image, pkm4, succeeds

from mupq.board import Library
from mupq.catalog import Folder
from mupq.tools import speed

PROBE = ROOT / "tests/sim/cortex_m4/crypto_kem/probe/m4"


def measured(results, *options):
    """What the command prints, the stored conditions, and each operation's cycles."""
    only_speed = "--nostack", "--nohashing", "--nosize"
    done = succeeds(
        "benchmarks", PROBE, "-p", "virtual", "--results", results, *only_speed, *options
    )
    (result,) = json.loads(pkm4("convert", "json", "--results", results).stdout)["results"]
    cycles = {name: one["cycles"]["median"] for name, one in result["operations"].items()}
    return done.stdout, result["conditions"], cycles


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    return measured(tmp_path_factory.mktemp("usual"))[2]


def test_the_hals_count_survives_two_wraps():
    counted = bytearray(8)
    outcome = Library(image(PROBE, "library")).call("time_a_long_sleep", counted, limit=10**11)
    assert outcome.cycles > 2 << 32
    assert 0 < outcome.cycles - int.from_bytes(counted, "little") < 100


def test_the_hals_count_never_goes_back():
    library = Library(image(PROBE, "library"))
    for period in range(150, 200):
        assert 0 < library.call("longest_step_across_a_wrap", period).value < period


def test_an_operation_may_take_more_than_32_bits_of_cycles(usual):
    assert abs(usual["keypair"] - (40 << 27)) < 1000


@pytest.mark.parametrize(("stack", "each_load"), [("sram2", 1), ("ccm", 0)])
def test_the_stack_can_move(tmp_path, usual, stack, each_load):
    _, conditions, cycles = measured(tmp_path, "--stack", stack)
    assert conditions["stack_memory"] == stack
    assert 0 <= cycles["encaps"] - usual["encaps"] - 1000 * each_load < 10


def test_168_mhz_has_wait_states_and_is_called_an_estimate(tmp_path, usual):
    text, conditions, cycles = measured(tmp_path, "--clock", "168")
    assert conditions["clock_mhz"] == 168
    assert 0 <= cycles["decaps"] - usual["decaps"] - 1000 * (6 - 4) < 150
    for table in (
        text,
        *(pkm4("convert", kind, "--results", tmp_path).stdout for kind in ("md", "csv")),
    ):
        assert "estimate" in table


def test_a_profile_sums_to_the_count_without_one(tmp_path, usual):
    text, _, cycles = measured(tmp_path, "--function", "crypto_kem_enc")
    totals = [int(n.replace(",", "")) for n in re.findall(r"\| Total[ |]*([\d,]+)", text)]
    assert totals == list(usual.values()) == list(cycles.values())
    assert text.count("ldr r3, [sp, #0]") == 1000
    (file,) = tmp_path.rglob("*.speedscope.json")
    assert [sum(one["weights"]) for one in json.loads(file.read_text())["profiles"]] == totals


def test_the_speed_benchmark_counts_the_operations_alone(usual):
    assert speed.measure(Folder(PROBE), 24, tracked=False, duration=0)[0] == sum(usual.values())
