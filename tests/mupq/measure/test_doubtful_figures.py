"""A figure that would mislead is refused, or is given with its doubt."""

import json
import re
import statistics

import pytest
from support import in_decaps, pkm4, placeholder, planted_line, stored

pytestmark = pytest.mark.slow

NOT_INLINED = "static __attribute__((noipa)) void"
WORK = "for (int k = 0; k < {}; k++) sink = k;"
COUNTER, CONTROL = "*(volatile uint32_t *)0xE0001004", "*(volatile uint32_t *)0xE0001000"


def measure(top, *arguments):
    done = pkm4("benchmarks", "-p", "virtual", *arguments, cwd=top)
    done.flowing = " ".join(done.stdout.split())
    return done, stored(top / "benchmarks")


@pytest.mark.parametrize(
    "code",
    [
        f"{CONTROL} &= ~1u; {WORK.format(200)} {CONTROL} |= 1;",
        f"{COUNTER} = 0;",
        f"{COUNTER} -= 900;",
    ],
)
def test_a_folder_that_meddles_with_the_counter_fails(code, tmp_path):
    done, records = measure(tmp_path, placeholder(tmp_path, in_decaps(code)))
    assert done.returncode == 1 and "the cycle counter" in done.stdout and not records


def test_a_wrong_known_answer_stores_nothing(tmp_path):
    files = {"../scheme.toml": f"[known_answers]\nfirst = '{'1' * 64}'\n"}
    done, records = measure(tmp_path, placeholder(tmp_path, files=files))
    assert done.returncode == 1 and "known answers differ" in done.stdout and not records


def test_stack_is_the_most_of_all_rounds_with_the_lowest_sp_beside_it(tmp_path):
    head = f"{NOT_INLINED} deep(int at) {{ volatile char b[9000]; b[at] = 1; (void)b; }}"
    folder = placeholder(tmp_path, in_decaps("if (ct[0] % 8 == 3) deep(5000);"), head=head)
    done, (record,) = measure(tmp_path, "-i", "40", folder)
    decaps = record.operations["decaps"]
    assert 4000 <= decaps.stack < 4400 and 9000 <= decaps.reserved < 9400
    assert record.operations["encaps"].reserved is None and not decaps.wiped
    assert f"stack pointer went down by: mine/m4 decaps {decaps.reserved:,} bytes" in done.flowing


def test_a_wipe_is_said_to_be_one(tmp_path):
    head = f'{NOT_INLINED} wipe(void) {{ char b[2000]; memset(b, 0, 2000); __asm__("" ::"m"(b)); }}'
    done, _ = measure(tmp_path, placeholder(tmp_path, in_decaps("wipe();"), head=head))
    assert "the computation may need less: mine/m4 (decaps)" in done.flowing


@pytest.mark.parametrize(("size", "table"), [(16, 4), (600, 4), (16, 1000), (5000, 4)])
def test_the_heap_figure_is_what_was_asked_for(size, table, tmp_path):
    code = f"void *volatile h = malloc({size}); free(h); table[0] = 1;"
    folder = placeholder(tmp_path, in_decaps(code), head=f"volatile char table[{table}];")
    _, (record,) = measure(tmp_path, "--nospeed", "--nohashing", folder)
    assert size <= record.heap <= size + 16


def test_varying_time_is_said_and_auto_samples_until_the_mean_is_known(tmp_path):
    folder = placeholder(tmp_path, in_decaps(WORK.format("ct[0] * 40")))
    done, (one,) = measure(tmp_path, folder)
    assert len(one.operations["decaps"].cycles) == 1 and not one.operations["encaps"].varies
    assert re.search(r"time varies.*mine/m4 decaps \([\d,]+ to [\d,]+ seen; a single", done.flowing)

    done, _ = measure(tmp_path, "-i", "auto", "--results", "auto", folder)
    cycles = stored(tmp_path / "auto")[0].operations["decaps"].cycles
    error = statistics.stdev(cycles) / len(cycles) ** 0.5
    assert 0.017 < error / statistics.mean(cycles) <= 0.02 and "mislead" not in done.flowing
    assert f"where time varies: mine/m4 decaps {error:,.0f} cycles" in done.flowing

    done, _ = measure(tmp_path, "-i", "auto", "--budget", "0.1", "--results", "short", folder)
    count = len(stored(tmp_path / "short")[0].operations["decaps"].cycles)
    assert 1 < count < len(cycles) and f"{count} runs, standard error" in done.flowing
    assert re.search(r"Summary of Results.*error of a mean: mine/m4 \d+\.\d%", done.flowing)

    (folder.parent / "scheme.toml").write_text("iterations = 100_000\n")
    measure(tmp_path, "-i", "auto", "--budget", "0.1", "--results", "cut", folder)
    assert len(stored(tmp_path / "cut")[0].operations["decaps"].cycles) == count


def test_auto_keeps_one_sample_of_constant_time(tmp_path):
    done, (record,) = measure(tmp_path, "-i", "auto", placeholder(tmp_path))
    assert len(record.operations["decaps"].cycles) == 1 and "varies" not in done.stdout


def test_a_folder_with_its_own_hash_has_a_dash(tmp_path):
    own = "#define shake256(out, n, in, m) memcpy(out, in, 32)"
    folder = placeholder(tmp_path, primitive="crypto_dh", head=own)
    done, _ = measure(tmp_path, folder)
    assert "| mine | m4 | - | - |" in done.flowing and "0.0%" not in done.stdout
    (result,) = json.loads(pkm4("convert", "json", cwd=tmp_path).stdout)["results"]
    assert result["operations"]["derive"]["hashing_percent"] is None


def test_a_leak_fails_and_its_figures_are_stored(tmp_path):
    folder = placeholder(tmp_path, in_decaps(WORK.format("sk[0]")))
    done, _ = measure(tmp_path, "--constant-time", folder)
    assert (
        done.returncode == 1 and "m4 FAILED" in done.stdout and planted_line(folder) in done.stdout
    )
    (record,) = stored(tmp_path / "benchmarks")
    assert record.constant_time == "failed" and record.operations["decaps"].cycles and record.size


def test_two_folders_of_one_name_get_two_rows(tmp_path):
    folders = placeholder(tmp_path / "A"), placeholder(tmp_path / "B", in_decaps(WORK.format(99)))
    done, _ = measure(tmp_path, *folders)
    for text in (done.stdout, pkm4("convert", "md", cwd=tmp_path).stdout):
        assert "| m4 (A) " in text and "| m4 (B) " in text


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"../scheme.toml": "[[published]]\nsource = 'x'\nbord = 'y'"}, "`bord`"),
        ({"../scheme.toml": "[[published]]\nsource = 'x'\ncycles = { enc = 1 }"}, "`enc`"),
        ({"config.mk": "elf/crypto_kem_old_m4_%.elf: CPPFLAGS += -DX"}, "crypto_kem_old_m4_%.elf"),
        ({"config.mk": "elf/crypto_kem_mine_%.elf obj/libx.a: CPPFLAGS += -DX"}, None),
        ({"variable-time.toml": "shared_secrets = 'x'"}, "declares shared_secrets"),
        ({"variable-time.toml": "shared_secret = 'x'"}, None),
    ],
)
def test_a_setting_that_has_no_effect_gets_a_warning(files, named, tmp_path):
    done = pkm4("test", "--constant-time", placeholder(tmp_path, files=files))
    assert done.returncode == 0 and (named or "") in done.stderr
    assert ("warning" in done.stderr) == bool(named)


@pytest.mark.parametrize("options", [(), ("-l",), ("-o", "size")])
def test_code_keeps_the_alignment_that_it_asks_for(options, tmp_path):
    head = "extern char table[]; __attribute__((aligned(128), noipa)) void far(void) {}"
    code = "sink = (uintptr_t)table % 256 | (uintptr_t)far % 128 / 2; if (sink) abort();"
    files = {"table.S": ".text\nnop\n.balign 256\n.global table\ntable: .word 1\n"}
    folder = placeholder(tmp_path, in_decaps(code), head=head, files=files)
    assert pkm4("test", "-p", "virtual", "-i", "1", *options, folder).returncode == 0
