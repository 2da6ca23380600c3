"""The whole core: its RTL against the model of its microcode, and the known answers."""

import hashlib
import json
import shutil

import microcode_model as model
import pytest
from rtl_bench import FOLDER, needs_verilator, simulate
from scheme_support import Drbg, known_answer_digests, listed_digests
from support import ROOT, pkm4

from asmgen.sike_hardware.machine import CONTROL, PORT
from mupq.catalog import Folder
from mupq.measure import area

pytestmark = pytest.mark.slow

KEYPAIR, ENCAPS, DECAPS = 1, 2, 3
RESET, WRITES = 1 << 31, 1 << 20
MOST_CYCLES = {"keypair": 295_000, "encaps": 525_000, "decaps": 545_000}


def record(run, draw):
    """The fields of a known answer, by the model or the RTL."""
    fallback, keys = draw(32), run(KEYPAIR, scalar=draw(48))
    pk, secrets = keys["public_key"], {"fallback": fallback, "scalar": keys["scalar"]}
    sent = run(ENCAPS, public_key=pk, message=draw(32))
    received = run(DECAPS, public_key=pk, head=sent["head"], tail=sent["tail"], **secrets)
    assert received["secret"] == sent["secret"]
    sk, ct = fallback + keys["scalar"] + pk, sent["head"] + sent["tail"]
    return {"pk": pk, "sk": sk, "ct": ct, "ss": sent["secret"]}


def digests(run, count):
    return known_answer_digests(lambda _, seed, __: record(run, Drbg(seed).draw), count)


def on_rtl(command, **given):
    """It must go through the model's addresses, cycle for cycle, and leave the model's memory."""
    vectors = [RESET] * 20
    for name, content in given.items():
        vectors += [WRITES | PORT[name].address + k << 8 | byte for k, byte in enumerate(content)]
    start, trace = len(vectors), model.trace(command)
    vectors += [WRITES | CONTROL << 8 | command, CONTROL << 8]
    vectors += [PORT["scalar"].address << 8] * (len(trace) - 2) + [CONTROL << 8] * 2
    out = simulate("whole", 4, vectors + [k << 8 for k in range(2048)])
    during = out[start : start + len(trace)]
    assert [word >> 16 for word in during] == list(trace)
    assert during[1] & 255 == 1 and not any(word & 255 for word in during[2:])  # busy, and shut
    assert out[len(vectors) - 1] == 0
    memory = bytes(word & 255 for word in out[-2048:])
    areas = {name: memory[one.address :][: one.size] for name, one in PORT.items()}
    assert sum(memory) == sum(map(sum, areas.values()))
    assert model.run(command, **given) == areas | {"is_clean": True}
    return areas


@needs_verilator
@pytest.mark.full
def test_an_altered_ciphertext_is_rejected_in_the_cycles_of_any_other():
    draw = iter([b"z" * 32, b"k" * 48, b"m" * 32])
    fields = record(model.run, lambda _: next(draw))
    ct, sk = bytes([fields["ct"][0] ^ 1]) + fields["ct"][1:], fields["sk"]
    secrets = {"fallback": sk[:32], "scalar": sk[32:80]}
    left = on_rtl(DECAPS, public_key=fields["pk"], head=ct[:564], tail=ct[564:], **secrets)
    assert left["secret"] == hashlib.shake_256(sk[:32] + ct).digest(32)
    assert not any(left["fallback"] + left["scalar"] + left["message"])


@pytest.mark.parametrize("at", [135, 563, 564, 595])
def test_the_model_rejects_a_change_in_each_part(at):
    draw = iter([b"z" * 32, bytes(48), b"\xff" * 32])
    fields = record(model.run, lambda _: next(draw))
    (ct := bytearray(fields["ct"]))[at] ^= 0x80
    given = {"public_key": fields["pk"], "head": ct[:564], "tail": ct[564:], "scalar": bytes(48)}
    secret = model.run(DECAPS, fallback=b"z" * 32, **given)["secret"]
    assert secret == hashlib.shake_256(b"z" * 32 + ct).digest(32)


@needs_verilator
def test_the_drivers_check_the_first_known_answer_and_measure_the_core(tmp_path):
    done = pkm4("benchmarks", "sikep751", "-p", "verilator", "--results", tmp_path)
    assert done.returncode == 0 and "1 passed" in done.stdout and not done.stderr, done.text
    (result,) = json.loads(pkm4("convert", "json", "--results", tmp_path).stdout)["results"]
    for command, (name, most) in enumerate(MOST_CYCLES.items(), 1):
        cycles = result["operations"][name]["cycles"]["mean"]
        assert 0 < cycles - len(model.trace(command)) < 1400 and cycles <= most  # the transfers
        assert f"{cycles:,}" in (ROOT / "docs/platforms/sike-hardware.md").read_text()
    assert result["area"]["dsp"] == area.stored(Folder(FOLDER)).dsp and "# Area" in done.stdout


def test_the_stored_area_is_of_this_rtl_and_within_its_limits():
    report = area.report(Folder(FOLDER))
    assert report, "run `pkm4 area sikep751/fpga`, and commit what it writes"
    cells = report.modules["core"].area
    assert cells.dsp <= 834 and cells.lut <= 120_000 and cells.bram36 <= 74
    assert 0 < report.logic_delay_ps <= 6400
    assert f"{cells.lut:,}" in (ROOT / "docs/platforms/sike-hardware.md").read_text()


def test_an_area_is_not_taken_for_other_rtl(tmp_path):
    folder = Folder(shutil.copytree(FOLDER, tmp_path / "crypto_kem/sikep751/fpga"))
    shutil.copy(area.file_of(Folder(FOLDER)), area.file_of(folder))
    assert area.stored(folder)
    (folder.path / "sike_microcode.mem").write_text("00000000\n")
    assert area.stored(folder) is None


@pytest.mark.full
def test_all_hundred_known_answers_on_the_model():
    assert digests(model.run, 100) == listed_digests("crypto_kem/sikep751/fpga")


@needs_verilator
@pytest.mark.full
def test_ten_known_answers_on_the_rtl():
    first, ten = digests(on_rtl, 10)
    assert (
        first == listed_digests("crypto_kem/sikep751/fpga")[0] and ten == digests(model.run, 10)[1]
    )


@needs_verilator
@pytest.mark.full
@pytest.mark.parametrize("command", ["test -i 1", "testvectors --count 1"])
def test_the_other_drivers(command):
    done = pkm4(*command.split(), "sikep751/fpga")
    assert done.returncode == 0 and "SUCCESSFUL" in done.stdout, done.text
