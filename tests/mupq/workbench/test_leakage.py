"""The leakage check finds each planted flaw, and nothing else."""

import io
import math
import struct
import tracemalloc

import numpy as np
import pytest

from mupq.board.campaigns import CHANNELS, PathsDiffer
from mupq.errors import Failure, UsageError
from mupq.workbench.leakage import Experiment, Output, Random, Secret, Words, export, statistics
from mupq.workbench.leakage.bench import Bench
from mupq.workbench.leakage.campaign import Campaign
from mupq.workbench.leakage.findings import findings
from mupq.workbench.places import places


@pytest.fixture
def campaign(image):
    def make(function, *arguments, threads=1, **options):
        experiment = Experiment(function, *(arguments or (Secret(4), Output(16))), **options)
        return Campaign(Bench(image, experiment, seed=0, limit=10**6), threads)

    return make


@pytest.fixture
def flaw(gadgets):
    lines = (gadgets / "flaws.S").read_text().splitlines()
    return {
        line.split()[-1]: f"flaws.S:{k}" for k, line in enumerate(lines, 1) if "flaw of" in line
    }


def exported(campaign, tmp_path, traces=2000):
    result, file = campaign.run(traces), io.BytesIO()
    export.write(campaign, result, file, tmp_path)
    return result, np.load(io.BytesIO(file.getvalue()))


@pytest.mark.parametrize("channel", CHANNELS)
def test_each_channel_catches_its_flaw(channel, campaign, image, flaw):
    name = channel.replace(" ", "_")
    (first, *later), _ = findings(image, campaign(name).run(2000))
    assert first.place.source == flaw[name]
    channels = {cause.channel for cause in first.causes}
    if channel == "weight":  # an unmasked value differs from whatever it replaces, too
        assert channels == {"weight", "register", "result"}
    else:
        assert channels == {channel} and not later


def test_a_finding_names_the_register_and_the_instruction_that_wrote_it(campaign, image):
    (finding,), _ = findings(image, campaign("register").run(20))
    (cause,) = finding.causes
    assert "register r4" in cause.text and cause.earlier.instruction.startswith("ldr r4, [r0")


def test_a_sound_gadget_passes_a_million_traces_in_the_memory_of_fewer(campaign, monkeypatch):
    monkeypatch.setattr("mupq.board.campaigns.MOST_ROWS", 1000)  # whose room would hide the rest
    peaks = []
    for traces in (200_000, 1_000_000):
        sound = campaign("sound")
        sound.run(20)
        tracemalloc.start()
        result = sound.run(traces)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert not result.leaks and result.has_control and result.traced > 3 * traces
    assert peaks[1] < min(2 * peaks[0], 1_000_000)  # less than a byte for each trace


def test_one_fixed_secret_can_hide_a_leak(campaign):
    hiding = Secret(4, fixed=[bytes([255, 255, 0, 0])])
    assert not campaign("register", hiding, Output(8)).run(20_000).leaks
    assert campaign("register").run(20_000).leaks


def test_threads_do_not_change_the_result(campaign):
    one, three = (campaign("with_randombytes", threads=k).run(300_000) for k in (1, 3))
    assert (one.scores == three.scores).all() and one.peak > 0


def test_a_function_that_ignores_its_secret_has_no_control(campaign):
    result = campaign("ignores").run(5000)
    assert not result.leaks and not result.has_control


@pytest.mark.parametrize("name", ["branches", "stores_if", "branches_on_zero"])
def test_the_first_difference_of_two_paths_is_named(name, campaign, image, flaw):
    with pytest.raises(PathsDiffer) as caught:
        campaign(name).run(100)
    (place,) = places(image, [caught.value.address]).values()
    assert place.source == flaw[name]


def test_an_excluded_function_may_unmask_and_branch(campaign):
    with pytest.raises(PathsDiffer):
        campaign("compares").run(100)
    result = campaign("compares", exclude=["unmask"]).run(2000)
    assert result.has_control and not result.leaks
    assert campaign("compares_inline").run(2000).leaks
    assert not campaign("compares_inline", exclude="reveal").run(2000).leaks
    with pytest.raises(UsageError, match="no function revael; did you mean reveal"):
        campaign("compares_inline", exclude="revael").run(2000)


@pytest.mark.parametrize("function", ["with_randombytes", "with_the_chips_generator"])
def test_each_trace_has_randomness_of_its_own(function, campaign, tmp_path):
    result, arrays = exported(campaign(function), tmp_path)
    words = arrays["outputs"].view("<u4")[:, 5]  # after the value, the shares and their copy
    assert len(set(words.tolist())) == 2000 and not result.leaks


def test_arithmetic_shares(campaign, image, flaw, tmp_path):
    secret = Secret(2, modulus=3329)
    result, arrays = exported(campaign("adds_up", [secret, bytes(4)], Output(8)), tmp_path)
    assert flaw["adds_up"] in [finding.place.source for finding in findings(image, result)[0]]
    shares = arrays["inputs"].view("<u2")[:, :2].astype(int)
    assert (shares.sum(axis=1) % 3329 == arrays["secrets"].view("<u2")[:, 0]).all()
    assert 3300 < shares.max() < 3329


@pytest.mark.parametrize("modulus", [2, 256, 257, 2**32, 2**64 - 59, 2**64])
def test_shares_add_up_for_any_modulus(modulus):
    secret, rng = Secret(8, shares=3, modulus=modulus), np.random.default_rng(0)
    fixed = np.frombuffer(b"".join(secret.fixed_values(rng)), np.uint8).reshape(-1, 8)
    values, kind = np.vstack([fixed, secret.random_values(200, rng)]), f"<u{secret.width}"
    shares = secret.shared(values, rng).view(kind).astype(object).reshape(len(values), 3, -1)
    assert (shares.sum(axis=1) % modulus == values.view(kind)).all()
    assert shares.max() < modulus and values.view(kind).max() == modulus - 1


def test_a_sharing_of_ones_own(campaign):
    def sharing(secret, rng):
        mask = rng.getrandbits(32)
        return struct.pack("<II", int.from_bytes(secret, "little") ^ mask, mask)

    result = campaign("sound", Secret(4, sharing=sharing), Output(8)).run(2000)
    assert result.has_control and not result.leaks
    assert campaign("store", Secret(4, sharing=sharing), Output(8)).run(2000).leaks


def test_variables_and_words(campaign, tmp_path):
    result = campaign("from_a_variable", Output(8), variables={"key": Secret(4)}).run(2000)
    assert result.has_control and not result.leaks
    words = Words(Secret(4, shares=3)), 0, Words(Random(4))
    _, arrays = exported(campaign("by_value", *words), tmp_path)
    value, secret, inputs = (arrays[name].view("<u4") for name in ("outputs", "secrets", "inputs"))
    assert (value[:, 0] == secret[:, 0] ^ inputs[:, 3]).all()


def test_a_secret_that_does_not_vary_is_only_shared_afresh(campaign, tmp_path):
    held = Secret(4, fixed=b"held", varies=False)
    result, arrays = exported(campaign("register", held, Secret(4)), tmp_path)
    assert not result.leaks and {row.tobytes() for row in arrays["secrets"][:, :4]} == {b"held"}


def test_the_export_has_the_traces_that_were_tested(campaign, tmp_path):
    result, arrays = exported(campaign("register"), tmp_path, 10_002)
    traces, classes = arrays["traces"], arrays["classes"]
    assert (traces.dtype, classes.dtype, len(traces)) == (np.int16, np.uint16, 10_002)
    fixed, varied = traces[classes == 0], traces[classes == 1]
    error = np.sqrt((fixed.var(axis=0, ddof=1) + varied.var(axis=0, ddof=1)) / 5001)
    t = abs(fixed.mean(axis=0) - varied.mean(axis=0)) / error
    assert math.isclose(t.max(), result.peak, rel_tol=1e-5)
    assert arrays["channel_names"][arrays["channels"][t.argmax()]] == "register"
    assert arrays["addresses"][t.argmax()] == result.path["address"][arrays["rows"][t.argmax()]]


def test_the_threshold_grows_with_the_samples_and_for_few_traces():
    many = 10**6
    assert statistics.threshold(1, many) == 4.5
    assert math.isclose(statistics.threshold(10**4, many), 6.109, abs_tol=0.001)  # p = 1e-9
    assert math.isclose(statistics.threshold(1, 6), 8.15, rel_tol=0.03)  # Student's, at 1e-5


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"variables": {"key": Secret(8)}}, "key has 8 bytes, and is given 16"),
        ({"variables": {"sound": Secret(4)}}, "not a variable"),
        ({"variables": {"key": Secret(4, sharing=lambda *_: "text")}}, "must return bytes"),
        ({"variables": {"key": Secret(4, draw=lambda _: b"")}}, "must always return 4 bytes"),
        ({"variables": {"key": Secret(4, sharing=lambda *_: 1 / 0)}}, r"line \d+: ZeroDivision"),
        ({"setup": ["nothing"]}, "no symbol nothing"),
    ],
)
def test_a_wrong_experiment_is_refused(options, complaint, campaign):
    with pytest.raises((Failure, UsageError), match=complaint):
        campaign("sound", **options)
