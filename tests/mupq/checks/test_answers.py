"""Where known answers come from, and the dialects of their files."""

import hashlib
import json
import re
import shutil

import cryptography_vectors
import pytest
from cryptography.hazmat.primitives.asymmetric import mldsa
from support import ROOT, blocks, follow, library, pkm4, placeholder, stored, vectors

from mupq.checks import answer_files, rsp
from mupq.errors import UsageError


def run(*arguments, cwd=ROOT):
    return pkm4("test", "-p", "virtual", "-i", "1", *arguments, cwd=cwd)


def published(kind, name, count):
    with cryptography_vectors.open_vector_file(f"asymmetric/{kind}/{name}.rsp", "r") as file:
        return "".join(f"count{text}" for text in file.read().split("count")[1 : count + 1])


def shake(data, size=32):
    return hashlib.shake_256(data).digest(size)


def shake_record(count, seed):
    """Of the placeholder KEM."""
    stream = shake(seed + b"\x01", 64)
    pk, sk, ct = shake(stream[:32]), stream[:32], stream[32:]
    return rsp.record_text(
        count, {"seed": seed, "pk": pk, "sk": sk, "ct": ct, "ss": shake(pk + ct)}
    )


def test_the_manuals_example_writes_a_file_and_its_digests(tmp_path):
    said = follow(blocks("known-answers.md")[0], tmp_path)
    assert "100 known answers of myscheme.rsp" in said
    unchecked = run("--full", "myscheme/ref", cwd=tmp_path)
    assert unchecked.returncode == 1 and "official answers not checked: 100" in unchecked.stdout
    assert "Summary: 0 passed, 1 incomplete\n  incomplete: crypto_kem/myscheme" in unchecked.stdout
    assert run("--full", "--waive", "no_digests", "myscheme/ref", cwd=tmp_path).returncode == 0
    lines = re.search(r"(?s)\[known_answers\].*all = \S+", said)[0]
    (tmp_path / "crypto_kem/myscheme/scheme.toml").write_text(lines)
    assert "100 known answers)" in run("--full", "myscheme/ref", cwd=tmp_path).stdout
    again = run("myscheme/ref", "--write-kat", "myscheme.rsp", cwd=tmp_path)
    assert again.returncode == 2 and "exists already" in again.stderr


@pytest.mark.slow
@pytest.mark.parametrize("primitive", ["crypto_kem", "crypto_dh", "crypto_sign"])
def test_a_file_from_shake_passes_once_its_generator_is_named(primitive, tmp_path):
    folder, file = placeholder(tmp_path, primitive=primitive), tmp_path / "a.rsp"
    assert (
        'generator = "shake256"' in run(folder, "--write-kat", file, "--generator=shake256").stdout
    )
    if primitive == "crypto_kem":
        assert shake_record(1, shake(bytes(range(48)) + b"\x01", 96)[48:]) in file.read_text()
    assert "name it with --generator shake256" in run(folder, "--kat", file).stdout
    assert run(folder, "--kat", file, "--generator", "shake256").returncode == 0


def test_pqcleans_meta_is_used_and_named(tmp_path):
    folder, meta = placeholder(tmp_path), tmp_path / "mupq/pqclean/crypto_kem/mine/META.yml"
    digest = hashlib.sha256(shake_record(0, shake(bytes(range(48)) + b"\x01", 48)).encode())
    meta.parent.mkdir(parents=True)
    text = f"\ufeffname: Mine\r\nnistkat-sha256: {digest.hexdigest()}\r\n"
    meta.write_text(f"{text}nistkat-rng: hqc\r\n")
    assert "first known answer of mupq/pqclean/crypto_kem/mine/META.yml" in run(folder).stdout
    assert "official answers not checked: 99" in run("--full", folder).stdout
    for wrong, message in ((text, "known answers differ"), ("a: [", "META.yml: while parsing")):
        meta.write_text(wrong)
        assert message in run(folder).stdout


def test_a_foreign_folder_of_a_shipped_scheme_gets_our_answers(tmp_path):
    folder = shutil.copytree(
        ROOT / "crypto_kem/ml-kem-512/m4", tmp_path / "crypto_kem/ml-kem-512/x"
    )
    assert "the first known answer of pkm4's own ml-kem-512" in run(folder).stdout
    wrong = placeholder(tmp_path, name="ml-kem-768")
    done = pkm4("benchmarks", "-p", "virtual", wrong, cwd=tmp_path)
    assert "--waive other_answers" in done.stdout and not stored(tmp_path / "benchmarks")
    assert "(1 round; waived: other_answers)" in run(wrong, "--waive", "other_answers").stdout


def test_explicit_coins_of_ml_kem(tmp_path):
    (file := tmp_path / "a.rsp").write_text(text := published("MLKEM", "kat_MLKEM_512", 3))
    assert "3 known answers of a.rsp" in run("ml-kem-512/m4", "--kat", file).stdout
    assert "the file is for another scheme" in run("ml-kem-768/m4", "--kat", file).stdout
    file.write_text(re.sub(r"(?m)^ss_n = ..", "ss_n = 00", text))
    assert "(count = 0): decaps gave a wrong ss" in run("ml-kem-512/m4", "--kat", file).stdout


@pytest.mark.slow
def test_contexts_are_checked_or_counted(tmp_path):
    (file := tmp_path / "a.rsp").write_text(published("MLDSA", "kat_MLDSA_44_det_pure", 3))
    assert (
        "SUCCESSFUL (1 round; 3 known answers of a.rsp;"
        in run("ml-dsa-44/m4", "--kat", file).stdout
    )

    copy = shutil.copytree(ROOT / "crypto_sign/ml-dsa-44/m4", tmp_path / "crypto_sign/ml-dsa-44/m4")
    sound = (copy / "api.c").read_text()
    (copy / "api.c").write_text(sound.replace("mlen, ctx, ctxlen, sk);", "mlen, ctx, 0, sk);"))
    assert "(count = 0): sign_ctx gave a wrong sm" in run(copy, "--kat", file).stdout

    (copy / "api.c").write_text(sound.replace("_ctx(", "_other("))
    done = run(copy, "--kat", file)
    assert done.returncode == 1 and "INCOMPLETE (1 round; 0 known answers" in done.stdout
    assert "cases with a context not checked: 3" in done.stdout
    assert "no case of" in run(copy, "--kat", file, "--waive", "no_context").stdout


def test_a_file_adds_to_the_official_answer(tmp_path):
    folder, file = placeholder(tmp_path, name="ml-kem-768"), tmp_path / "own.rsp"
    assert run(folder, "--write-kat", file).returncode == 0
    assert "the known answers differ" in run(folder, "--kat", file).stdout


def acvp(path, algorithm, mode, *groups):
    for number, group in enumerate(groups, 1):
        group["tgId"] = number
        group["tests"] = [{"tcId": k} | test for k, test in enumerate(group["tests"], 1)]
    document = {"algorithm": algorithm, "mode": mode, "testGroups": groups}
    path.write_text(json.dumps(document, default=lambda value: value.hex().upper()))
    return path


def kem_tests(tmp_path, size, **names):
    (tmp_path / "a.rsp").write_text(published("MLKEM", f"kat_MLKEM_{size}", 2))
    records = rsp.read(tmp_path / "a.rsp").records
    return [{new: record[old].value for new, old in names.items()} for record in records]


def test_acvp_for_ml_kem_in_one_file_or_two(tmp_path):
    for name, fields in {
        "prompt": {"d": "d", "z": "z"},
        "expectedResults": {"ek": "pk", "dk": "sk"},
    }.items():
        groups = [{"tests": kem_tests(tmp_path, size, **fields)} for size in (512, 768)]
        file = acvp(tmp_path / f"{name}.json", "ML-KEM", "keyGen", *groups)
        if name == "prompt":
            assert "side by side" in run("ml-kem-768/m4", "--kat", file).stderr
    assert (
        "2 known answers of expectedResults.json, 2 for other"
        in run("ml-kem-768/m4", "--kat", file).stdout
    )
    groups = (
        {
            "function": "encapsulation",
            "tests": kem_tests(tmp_path, 512, ek="pk", m="msg", c="ct", k="ss"),
        },
        {
            "function": "decapsulation",
            "tests": kem_tests(tmp_path, 512, dk="sk", c="ct_n", k="ss_n"),
        },
        {
            "function": "encapsulationKeyCheck",
            "testPassed": True,
            "tests": kem_tests(tmp_path, 512, ek="pk"),
        },
        {
            "function": "encapsulationKeyCheck",
            "testPassed": False,
            "tests": [{"ek": b"\xff" * 800}],
        },
        {"function": "decapsulationKeyCheck", "testPassed": False, "tests": [{"dk": bytes(1632)}]},
        {
            "function": "decapsulation",
            "tests": kem_tests(tmp_path, 512, d="d", z="z", c="ct", k="ss"),
        },
    )
    file = acvp(tmp_path / "all.json", "ML-KEM", "encapDecap", *groups)
    said = run("ml-kem-512/m4", "--kat", file).stdout
    assert "SUCCESSFUL (1 round; 10 known answers of all.json; the first known answer)" in said


@pytest.mark.parametrize("field", ["ek", "c", "k"])
def test_a_short_field_is_damage_and_no_other_parameter_set(field, tmp_path):
    tests = kem_tests(tmp_path, 512, ek="pk", m="msg", c="ct", k="ss")
    tests[1][field] = tests[1][field][:-1]
    file = acvp(
        tmp_path / "a.json", "ML-KEM", "encapDecap", {"function": "encapsulation", "tests": tests}
    )
    done = run("ml-kem-512/m4", "--kat", file)
    assert done.returncode == 1 and re.search("tcId 2: .* the file is damaged", done.stdout)


def test_the_format_of_x_wings_draft(tmp_path):
    board, seed, eseed = library("crypto_kem/x-wing/ref"), b"s" * 32, b"e" * 64
    board.call("xwing_public_key", pk := bytearray(1216), seed)
    board.call("xwing_encapsulate", ct := bytearray(1120), ss := bytearray(32), pk, eseed)
    fields = {"seed": seed, "sk": seed, "pk": pk, "eseed": eseed, "ct": ct, "ss": ss}
    text = "".join(f"{name}\n  {value.hex(chr(10), -37)}\n" for name, value in fields.items())
    (tmp_path / "draft.txt").write_text(f"{text}\n{text}")
    assert (
        "2 known answers of draft.txt" in run("x-wing/m4", "--kat", tmp_path / "draft.txt").stdout
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "name", "count"),
    [
        ("ml-dsa-65/m4", "acvp/ML-DSA-sigGen-2024-08/prompt.json", 20),
        ("ml-dsa-44/m4", "acvp/ML-DSA-sigVer-2024-08/prompt.json", 15),
        ("ml-dsa-44/m4", "acvp/ML-DSA-sigVer-2026-trimmed/prompt.json", 26),
        ("ml-dsa-44/m4", "pqc-kat/kat_MLDSA_44_det_raw.rsp", 3),
        ("ml-dsa-44/m4", "pqc-kat/kat_MLDSA_44_hedged_hashed.rsp", 3),
        ("ml-dsa-87/m4", "pqc-kat/kat_MLDSA_87_hedged_hashed.rsp", 3),
        ("ml-kem-512/m4", "acvp/ML-KEM-encapDecap-v1.1.0.40/prompt.json", 55),
        ("ml-kem-512/m4", "acvp/ML-KEM-encapDecap-tr1-one-case/prompt.json", 1),
    ],
)
def test_a_published_file_is_checked_whole(folder, name, count):
    assert (
        f"SUCCESSFUL (1 round; {count} known answers" in run(folder, "--kat", vectors(name)).stdout
    )


@pytest.mark.slow
def test_acvp_for_ml_dsa(tmp_path):
    key, message = mldsa.MLDSA44PrivateKey.from_seed_bytes(bytes(32)), bytes(8192)
    pk, sk, board = bytearray(1312), bytearray(2560), library("crypto_sign/ml-dsa-44/ref")
    board.call("mldsa44_keypair_from_seed", pk, sk, bytes(32))
    board.call("mldsa44_sign", signature := bytearray(2420), message, 8192, 0, 0, sk, b"r" * 32)
    pure = {"signatureInterface": "external", "preHash": "pure"}
    signed = {"sk": sk, "message": message, "rnd": b"r" * 32, "signature": signature}
    valid = {"pk": pk, "message": b"", "signature": key.sign(b""), "testPassed": True}
    forged = valid | {"message": b"x", "testPassed": False}

    def check(mode, *tests, group=pure):
        file = acvp(tmp_path / "a.json", "ML-DSA", mode, group | {"tests": tests})
        return run("ml-dsa-44/m4", "--kat", file).stdout

    assert "1 known answers" in check("keyGen", {"seed": bytes(32), "pk": pk, "sk": sk})
    assert "1 known answers" in check("sigGen", signed)
    assert "tcId 1: sign gave a wrong sm" in check("sigGen", signed | {"rnd": bytes(32)})
    in_context = valid | {"context": b"c", "signature": key.sign(b"", b"c"), "testPassed": "true"}
    assert "3 known answers of a.json" in check("sigVer", valid, forged, in_context)
    assert "verify accepted an input" in check("sigVer", valid | {"testPassed": False})
    internal = valid | {"message": bytes(2)}, valid | {"testPassed": "False"}
    assert "2 known answers" in check("sigVer", *internal, group={"signatureInterface": "internal"})
    seeded = {name: value for name, value in signed.items() if name != "sk"} | {"seed": bytes(32)}
    seeded["message"] = bytes(2) + message
    assert "1 known answers" in check("sigGen", seeded, group={"signatureInterface": "internal"})


ONE_TEST = """{"algorithm": "SLH-DSA", "mode": "sigVer",
    "testGroups": [{"message": "", "tests": [{%s}]}]}"""


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.rsp", "count = 0\nkey = 00\n", "format is not supported: it has a field key"),
        ("a.rsp", "[L = 256]\nLen = 0\n", "format is not supported"),
        (
            "a.json",
            ONE_TEST % '"skSeed": "00112233445566778899"',
            "SLH-DSA sigVer is not supported",
        ),
        ("a.json", ONE_TEST % '"testPassed": "yes"', "testPassed is 'yes'"),
        ("a.json", ONE_TEST % '"testPassed": true', "pk is missing"),
        ("a.json", ONE_TEST % '"mu": "00"', "mu has 1 bytes, not 64"),
        ("a.json", ONE_TEST % "}, {", "two tests have these numbers"),
        ("a.json", ONE_TEST % '"pk": "", "pk": ""', "an object has pk twice"),
        ("a.json", "[1, 2]", "is not an ACVP file"),
        ("a.json", '{"algorithm": "ML-KEM",\n"mo', "line 2: .*cut"),
    ],
)
def test_another_dialect_is_called_that(name, text, message, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(UsageError, match=message):
        answer_files.read(tmp_path / name)
