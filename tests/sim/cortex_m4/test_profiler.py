"""The profiler, on programs whose every cycle is known."""

import json

import pytest
from bare_metal import Program

from mupq.board.binding import STALLS
from mupq.measure import profile
from mupq.measure.call_tree import by_function
from mupq.report import profiles

ALU = "add.w r4, r4, #1;"
LEAF = f"function leaf; {ALU * 3} bx lr; nop;"  # five cycles


def profiled(main, rest="", setup=""):
    """Checks on the way that the profile has every cycle, and that it changes none."""
    main = f"set r0, SRAM1; {setup}; .balign 16; {ALU * 4} start: {main}"
    watched, plain = Program(main, rest), Program(main, rest)
    start = watched.run_to("start")
    profile.start(watched, watched.image)
    end = watched.run_to("done")
    taken = profile.finish(watched, watched.image)
    assert end == plain.run_to("done")
    assert sum(call.own_cycles for call in taken.calls) == end - start
    assert sum(line.cycles for line in taken.lines.values()) == end - start
    return taken


def table(taken):
    """Each function's calls, own cycles and inclusive cycles."""
    return {f.name: (f.calls, f.own, f.inclusive) for f in by_function(taken.calls)}


def test_calls_and_cycles():
    middle = "function middle; push {r4, lr}; nop; bl leaf; bl leaf; pop {r4, pc}"
    found = table(profiled("bl middle; bl leaf; bl middle", LEAF + middle))
    assert found["leaf"] == (5, 25, 25)
    own = 3 + 1 + 2 + 2 + 6
    assert found["middle"] == (2, 2 * own, 2 * (own + 10))


def test_recursion_counts_once_in_the_inclusive_cycles():
    down = "function down; push {lr}; subs r1, #1; it ne; blne down; bl leaf; pop {pc}"
    found = table(profiled("movw r1, #30; bl down", LEAF + down))
    calls, own, inclusive = found["down"]
    assert (calls, inclusive) == (30, own + 30 * 5)


def test_recursion_deeper_than_the_shadow_stack_loses_no_cycle():
    down = "function down; push {lr}; subs r1, #1; it ne; blne down; pop {pc}"
    taken = profiled("movw r1, #5000; bl down", down)
    assert sum(call.calls for call in taken.calls if call.function == "down") == 5000


def test_a_tail_call_is_a_call():
    taken = profiled("bl outer; bl outer", f"{LEAF} function outer; {ALU} b.w leaf")
    assert table(taken)["outer"] == (2, 2 * 3, 2 * 8)
    assert table(taken)["leaf"] == (2, 10, 10)


def test_functions_that_jump_to_each_other_make_no_deep_tree():
    both = "function ping; subs r1, #1; it eq; bxeq lr; b pong; function pong; b ping"
    taken = profiled("movw r1, #1000; bl ping", both)
    assert [call.function for call in taken.calls[1:]] == ["reset", "ping", "pong"]
    assert table(taken)["pong"][0] == 999


def test_a_local_label_that_is_called_is_a_function():
    found = table(profiled("bl leaf; bl helper", f"{LEAF} helper: {ALU} inside: {ALU} bx lr"))
    assert (found["leaf"], found["helper"]) == ((1, 5, 5), (1, 4, 4))
    assert "inside" not in found


def test_interrupts_and_sleep_are_in_the_profile():
    ticking = "poke SYST_RVR, 199; poke SYST_CSR, 7; movw r1, #500"
    taken = profiled(
        "1: bl leaf; wfi; subs r1, #1; bne 1b; cpsid i", LEAF + "function systick; bx lr", ticking
    )
    assert table(taken)["leaf"] == (500, 2500, 2500)
    assert table(taken)["systick"] == (500, 500 * 22, 500 * 22)


@pytest.mark.parametrize(
    ("cause", "code", "stalls", "setup"),
    [
        ("misaligned fetch", f"movs r4, #0; ldr.w r3, [r0]; {ALU * 2} here: {ALU}", 1, ""),
        ("load after store", "str.w r3, [r0]; here: ldr.w r3, [r0]", 1, ""),
        ("address dependency", "add.w r0, #4; here: ldr.w r3, [r0]", 1, ""),
        ("branch", "here: b.w 1f; 1:", 1, ""),
        ("slow bank", "here: ldr.w r3, [r0]", 1, "set r0, SRAM2"),
        ("unaligned data", "here: ldr.w r3, [r0, #1]", 2, ""),
        ("flash wait", "here: ldr.w r3, [r0]", 5, "poke FLASH_ACR, 5; set r0, 0x08010000"),
    ],
)
def test_each_stall_has_its_cause(cause, code, stalls, setup):
    taken = profiled(f"{ALU if setup else ''} {code}", setup=setup)
    address = taken.image.symbols["here"].address
    line = taken.lines[address]
    assert {why: n for why, n in zip(STALLS, line.stalls, strict=True) if n} == {cause: stalls}
    listing = profiles.markdown("folder", {"operation": taken}, ["reset"]).splitlines()
    (row,) = (row for row in listing if row.startswith(f"{address:08x}"))
    assert row.endswith(f"{cause} +{stalls}")


def test_the_report_lists_a_function_and_offers_the_nearest_name():
    taken = profiled("bl leaf; bl leaf", LEAF)
    text = " ".join(profiles.markdown("a/b", {"encaps": taken}, ["leaf", "leef"]).split())
    assert "| `leaf` | 2 | 10 | 71.43 | 10 | 5.0 |" in text
    assert "| Total | | 14 |" in text
    assert "2 4 2 bx lr branch +1" in text
    assert "10 cycles; stalls: branch 2" in text
    assert "No function leef ran here (it may have been inlined); did you mean leaf?" in text


def test_the_speedscope_file_has_the_call_tree():
    taken = profiled("bl outer; bl leaf", f"{LEAF} function outer; {ALU} b.w leaf")
    document = json.loads(profile.speedscope("folder", {"keypair": taken, "encaps": taken}))
    assert document["$schema"] == "https://www.speedscope.app/file-format-schema.json"
    names = [frame["name"] for frame in document["shared"]["frames"]]
    assert [one["name"] for one in document["profiles"]] == ["keypair", "encaps"]
    for one in document["profiles"]:
        assert (one["type"], one["unit"], one["startValue"], one["endValue"]) == (
            "sampled",
            "none",
            0,
            17,
        )
        stacks = [" ".join(names[k] for k in sample[1:]) for sample in one["samples"]]
        weights = dict(zip(stacks, one["weights"], strict=True))
        assert weights == {
            "": 0,
            "reset": 4,
            "reset outer": 3,
            "reset outer leaf": 5,
            "reset leaf": 5,
        }


def test_the_hook_sees_each_instruction_with_its_result_and_changes_no_count():
    code = "movs r4, #0; 1: adds r4, #1; cmp r4, #3; it ne; bne 1b; push {r4}; pop {r5}"
    watched, plain, stepped = (Program(code) for _ in range(3))
    seen, due = [], []
    watched.set_hook(lambda address: seen.append((address, watched.register(4))))
    assert watched.run(1000).stop == plain.run(1000).stop and watched.cycles == plain.cycles
    while stepped.cycles < plain.cycles:
        address = stepped.register(stepped.core.pc)
        stepped.step()
        due.append((address, stepped.register(4)))
    assert seen == due and len(seen) > 15
