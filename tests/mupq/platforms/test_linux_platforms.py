"""The drivers on linux-armv7 and linux-aarch64, and the shipped folders there."""

import json
import os
import platform
import re
import subprocess

import pytest
from emulated import needs_qemu
from support import ROOT, full_unless, in_decaps, pkm4, placeholder

from mupq import catalog
from mupq.build import Builder, Config
from mupq.build.harness_job import Job
from mupq.catalog import Folder, targets
from mupq.errors import Unfit
from mupq.platforms import linux
from mupq.rig import Rig, emulation

pytestmark = [
    pytest.mark.slow,
    needs_qemu,
    pytest.mark.skipif(platform.machine() != "x86_64", reason="it is native"),
]
FOLDERS = [f for f in catalog.under(ROOT) if f.implementation in ("neon", "aarch64")]
MOST = {
    "rsa1024-oaep": {"decaps": 800_000},
    "rsa2048-oaep": {"encaps": 200_000, "decaps": 4_700_000},
    "p521": {"keypair": 450_000, "derive": 1_550_000},
    "k571": {"keypair": 450_000, "derive": 650_000},
    "rlwe256": {"keypair": 8_000, "encaps": 12_000, "decaps": 3_500},
    "rlwe512": {"keypair": 17_000, "encaps": 26_000, "decaps": 7_200},
    "rlwe256ct": {"keypair": 15_000, "encaps": 21_500, "decaps": 3_500},
    "rlwe512ct": {"keypair": 31_000, "encaps": 45_000, "decaps": 7_200},
}


def cases(is_quick):
    return [full_unless(is_quick(folder.scheme), folder) for folder in FOLDERS]


def passes(*arguments):
    done = pkm4(*arguments)
    assert done.returncode == 0 and "SUCCESSFUL" in done.stdout and not done.stderr, done.text
    return done.stdout


def measured(top, *arguments):
    said = passes("benchmarks", "--results", top, *arguments)
    return said, json.loads(pkm4("convert", "json", "--results", top).stdout)["results"][0]


@pytest.mark.parametrize("folder", cases(lambda scheme: not re.search("3072|2048-oaep", scheme)))
def test_rounds_and_the_first_known_answer(folder):
    assert "the first known answer" in passes("test", "-i", "1", folder)


@pytest.mark.parametrize(
    "folder", cases(lambda scheme: scheme in ("k571", "p521", "rsa1024-oaep", "rlwe256"))
)
def test_every_secret_takes_the_same_path(folder):
    said = passes("test", "--constant-time", "-i", 8 if folder.scheme == "k571" else 2, folder)
    assert "the same path in" in said and "it does not see addresses" in said


@pytest.mark.parametrize("folder", cases(lambda scheme: False))
def test_all_known_answers(folder):
    assert "100 known answers" in passes("test", "-i", "1", "--full", folder)


@pytest.mark.parametrize("folder", [f for f in FOLDERS if f.scheme in MOST], ids=str)
def test_the_counts_keep_their_limits_and_stand_in_the_manual(folder, tmp_path):
    _, result = measured(tmp_path, folder)
    for name, most in MOST[folder.scheme].items():
        count = result["operations"][name]["instructions"]["mean"]
        assert count <= most
        if "12.2" in result["conditions"]["compiler"]:
            assert f"{count:,}" in (ROOT / "docs/platforms/neon.md").read_text()


def test_a_count_does_not_depend_on_the_environment(tmp_path, monkeypatch):
    counts = []
    for size in (1, 17, 33, 49):  # memset aligns to 64 bytes
        monkeypatch.setenv("PADDING", "x" * size)
        counts.append(measured(tmp_path / str(size), "k571/aarch64")[1]["operations"])
    assert counts == counts[:1] * 4


LOOPS = {
    "neon": '"mov r0, #500\\n1: vmul.i16 q0, q0, q0\\nsubs r0, #1\\nbne 1b" ::: "r0", "q0", "cc"',
    "aarch64": '"mov x0, #500\\n1: mul x1, x1, x1\\nsubs x0, x0, #1\\nbne 1b" ::: "x0", "x1", "cc"',
}


def mine(top, name, *changes, **more):
    folder = placeholder(top, *changes, **more)
    return folder.rename(folder.with_name(name))


@pytest.mark.parametrize("name", LOOPS)
def test_a_count_is_exact_and_is_never_called_cycles(name, tmp_path):
    head = f"__attribute__((noinline)) void spin(void) {{ __asm__ volatile({LOOPS[name]}); }}"
    said, result = measured(
        tmp_path / "r", "--profile", mine(tmp_path, name, in_decaps("spin();"), head=head)
    )
    assert re.search(r"Decapsulation +\| spin +\| +1 \| +1,502 \| +500 \|", said), said
    assert "Speed Evaluation" not in said and result["conditions"]["cycles"] == "none"
    assert "cycles" not in result["operations"]["decaps"]
    before = pkm4("convert", "md", "--results", tmp_path / "r", "--baseline", tmp_path / "r").stdout
    assert "Decapsulation \\[instructions\\]" in before and "[cycles]" not in before


@pytest.mark.parametrize("name", LOOPS)
def test_a_planted_branch_is_caught_unless_it_is_declared(name, tmp_path):
    head = "__attribute__((noinline)) void leak(int x) { for (x &= 1; x; x--) sink++; }"
    folder = mine(tmp_path, name, in_decaps("leak(sk[0]);"), head=head)
    done = pkm4("test", "--constant-time", folder)
    assert done.returncode == 1 and re.search("decaps: two runs diverge .* in leak", done.stdout), (
        done.text
    )
    (folder / "variable-time.toml").write_text('leak = "a test"\n')
    assert "declared variable-time: leak" in passes("test", "--constant-time", folder)


TAGGED = "randombytes(ct, CRYPTO_CIPHERTEXTBYTES);", "randombytes(ct, 30); ct[30] = ct[31] = 0;"
HIDDEN_LEAKS = {
    "only a bad ciphertext": [TAGGED, in_decaps("if (ct[30] | ct[31]) sink++;")],
    "why it refuses": [
        TAGGED,
        in_decaps("if (ct[30] | ct[31]) { if (ss[0] & 1) sink++; return -1; }"),
    ],
    "an arm that draws": [in_decaps("if (sk[0] & 1) randombytes(pk, 1);")],
}


@pytest.mark.parametrize("name", HIDDEN_LEAKS)
def test_a_leak_that_honest_and_equal_runs_hide(name, tmp_path):
    done = pkm4("test", "--constant-time", mine(tmp_path, "neon", *HIDDEN_LEAKS[name]))
    assert done.returncode == 1 and "two runs diverge" in done.stdout, done.text


def test_a_table_says_what_the_check_could_see(tmp_path):
    measured(tmp_path / "r", "--constant-time", mine(tmp_path, "aarch64"))
    assert "yes (branches only)" in pkm4("convert", "md", "--results", tmp_path / "r").stdout


@pytest.mark.parametrize(
    ("name", "code", "spoilt"),
    [
        ("neon", "mov r9, #0; vmov.i32 q7, #1", "r9, d14, d15"),
        ("aarch64", "mov x27, #0; movi v8.2d, #0; sub sp, sp, #16", "sp, x27, d8"),
    ],
)
def test_a_callee_saved_register_that_is_lost_is_named(name, code, spoilt, tmp_path):
    leave = "mov r0, #0; bx lr" if name == "neon" else "mov x0, #0; ret"
    source = f".global crypto_kem_dec\ncrypto_kem_dec: {code}; {leave}\n"
    folder = mine(tmp_path, name, ("crypto_kem_dec", "unused"), files={"dec.S": source})
    assert f"decaps did not preserve {spoilt}\n" in pkm4("test", folder).stdout


def test_a_strangers_folder_that_does_not_build_is_skipped_unless_it_is_named(tmp_path):
    mine(tmp_path, "aarch64", head="#include <apple_only.h>")
    done = pkm4("test", "-p", "linux-aarch64", "mine", cwd=tmp_path)
    assert "SKIPPED" in done.stdout and "apple_only.h" in done.stdout
    assert done.returncode == 1  # nothing was checked
    mine(tmp_path, "ref")
    assert pkm4("test", "-p", "linux-aarch64", "mine", cwd=tmp_path).returncode == 0
    assert pkm4("test", "mine/aarch64", cwd=tmp_path).returncode == 1


COUNTING = """
#include "common/processors/hosted/counter.c"
#include <stdio.h>
void serial_fatal(const char *text) { puts(text); exit(1); }
static void work(void) { for (volatile int k = 0; k < 1000000; k++) {} }
int surf_random(uint8_t *out, size_t size) { (void)out, (void)size; work(); return 0; }
int main(void) {
    uint64_t start = hal_get_time();
    work();
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    printf("counts: %d, cores: %d", hal_get_time() > start, CPU_COUNT(&cores));
}
"""


@pytest.mark.parametrize(
    "event", ["", ".type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK"]
)
def test_the_native_counter_on_this_machine(event, tmp_path):
    flags = (
        "-xc",
        "-",
        f"-I{ROOT}",
        *([f"-DPKM4_EVENT={event}"] if event else []),
        "-o",
        tmp_path / "count",
    )
    subprocess.run(["cc", *flags], input=COUNTING, text=True, check=True)
    said = subprocess.run(
        [tmp_path / "count"],
        env={"PKM4_CORE": str(max(os.sched_getaffinity(0)))},
        capture_output=True,
        text=True,
    ).stdout
    if re.search("perf_event_paranoid|has no cycle counter", said):
        pytest.skip(said.strip())
    assert said == "counts: 1, cores: 1"


@pytest.mark.parametrize(
    ("name", "reason"), [("k571/aarch64", "needs PMULL"), ("p521/neon", "runs no 32-bit code")]
)
def test_an_arm_host_that_cannot_run_a_folder_says_why(name, reason, monkeypatch):
    """This machine stands in: it lacks PMULL, and cannot run ARMv7 code."""
    folder = Folder(ROOT / "crypto_dh" / name)
    image = Builder(config := Config(f"linux-{folder.processor.name}")).image(folder, "speed")
    monkeypatch.setattr(platform, "machine", lambda: "aarch64")
    native = linux.Linux(targets.board(config.board))
    assert native.cycle_source(0) == "measured"
    with pytest.raises(Unfit, match=reason), native.start(image, Job()):
        pass


@pytest.mark.parametrize("board", ["linux-armv7", "linux-aarch64"])
def test_a_log_without_disassembly_gives_the_same_blocks(board, tmp_path):
    """Ubuntu's QEMU lists a block as its address and then its bytes, 32 to a line."""
    logs = []
    target = targets.board(board)
    traced = linux.Linux(target, lambda image, log: logs.append((image, b"".join(log))))
    rig = Rig(traced, Builder(Config(board)), 60)
    list(rig.rounds(Folder(placeholder(tmp_path)), "speed", Job()))
    ((image, log),) = logs

    def as_bytes(listing):
        digits = b"".join(re.findall(rb"(?m)^0x\w+:  ((?:[0-9a-f]{4,8} )+)", listing[0]))
        rows = re.findall(rb".{1,64}", digits.replace(b" ", b""))
        return listing[1] + b":  " + b"".join(b"\nOBJD-T: " + row for row in rows) + b"\n"

    bare = re.sub(rb"(?m)^(0x\w+):.*\n(?:0x.*\n)*", as_bytes, log)
    readers = emulation.TraceReader(), emulation.TraceReader()
    for reader, text in zip(readers, (log, bare), strict=True):
        reader(image, text.splitlines(keepends=True))
    assert readers[0].traces == readers[1].traces and len(readers[0].traces) == 3


def test_cycles_are_counted_on_one_core_whose_type_is_named(tmp_path, monkeypatch):
    for core, capacity in enumerate((400, 1024, 1024, 400)):
        (tmp_path / f"cpu{core}").mkdir()
        (tmp_path / f"cpu{core}/cpu_capacity").write_text(f"{capacity}\n")
    entry = "processor\t: {0}\nCPU implementer\t: 0x41\nCPU part\t: 0xd0{0}\n\n"
    (tmp_path / "cpuinfo").write_text("".join(map(entry.format, range(4))))
    monkeypatch.setattr(linux, "CPUS", tmp_path)
    monkeypatch.setattr(linux, "CPU_INFO", tmp_path / "cpuinfo")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2, 3})
    assert linux.core_type(linux.counting_core()) == "CPU part 0xd02 of implementer 0x41"
