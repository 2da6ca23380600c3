"""Known-answer files as users hand them over."""

import hashlib
import re

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from support import TOYS, pkm4, toy_copy, vectors

from mupq.checks import rsp
from mupq.errors import UsageError


class Drbg:
    """NIST's generator, apart from the firmware's."""

    def __init__(self, seed):
        self.key, self.counter = bytes(32), 0
        self.refresh(seed)

    def blocks(self, size):
        aes, first = Cipher(algorithms.AES(self.key), modes.ECB()).encryptor(), self.counter + 1
        self.counter += -(-size // 16)
        return b"".join(aes.update(n.to_bytes(16)) for n in range(first, self.counter + 1))[:size]

    def refresh(self, data=bytes(48)):
        state = bytes(a ^ b for a, b in zip(self.blocks(48), data, strict=True))
        self.key, self.counter = state[:32], int.from_bytes(state[32:])

    def draw(self, size):
        drawn = self.blocks(size)
        self.refresh()
        return drawn


def shake(data, size=32):
    return hashlib.shake_256(data).digest(size)


def toy_records(count):
    seeds = Drbg(bytes(range(48)))
    for number in range(count):
        drbg = Drbg(seed := seeds.draw(48))
        pk, ct = shake(sk := drbg.draw(32)), drbg.draw(48)
        fields = {"seed": seed, "pk": pk, "sk": sk, "ct": ct, "ss": shake(pk + ct[:47], 16)}
        yield rsp.record_text(number, fields)


CLEAN = "# toy\n\n" + "\n".join(toy_records(3)) + "\n"


def run(tmp_path, text, folder=TOYS / "sound/ref"):
    (tmp_path / "a.rsp").write_bytes(text.encode())
    return pkm4("test", "-p", "virtual", "-i", "1", "--kat", "a.rsp", folder, cwd=tmp_path)


def values(tmp_path, content):
    (tmp_path / "a.rsp").write_bytes(content)
    return [{n: f.text for n, f in r.items()} for r in rsp.read(tmp_path / "a.rsp").records]


def test_more_records_than_one_flash_holds(tmp_path):
    done = run(tmp_path, "\n".join(toy_records(105)))
    assert done.returncode == 0 and "105 known answers of a.rsp" in done.stdout


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.lower().encode(),
        CLEAN.replace(" = ", "=").replace("\n\n", "\n").encode(),
        CLEAN.replace(" = ", "\t =  ").replace("\n", " \n ").encode(),
        CLEAN.replace("\npk", " # a remark\n# caf\xe9\npk").encode("latin-1"),
        CLEAN.rstrip().encode(),
    ],
    ids=range(9),
)
def test_other_spellings_read_like_a_clean_file(content, tmp_path):
    assert values(tmp_path, content) == values(tmp_path, CLEAN.encode())


def test_every_cut_inside_a_record_is_named_with_its_line(tmp_path):
    whole = CLEAN.rstrip()
    for end in range(whole.rindex("count") + 1, len(whole)):
        line = whole[:end].rstrip().count("\n") + 1
        with pytest.raises(UsageError, match=f"line {line}: .*cut"):
            values(tmp_path, whole[:end].encode())


def test_a_wrong_byte_is_named(tmp_path):
    lines = CLEAN.splitlines()
    lines[13] = lines[13][:9] + "00" + lines[13][11:]
    done = run(tmp_path, "\n".join(lines))
    assert done.returncode == 1
    assert "a.rsp, line 14 (count = 1): ct first differs at byte 2" in done.stdout


def test_a_file_for_another_scheme_says_so(tmp_path):
    done = run(tmp_path, re.sub(r"(?m)^ct = ", "ct = 00", CLEAN))
    assert done.returncode == 1
    assert "line 7 (count = 0): ct has 49 bytes there and 48" in done.stdout
    assert "for another scheme" in done.stdout


def test_signatures_and_their_messages(tmp_path):
    pkm4("new", "crypto_sign/toy/m4", cwd=tmp_path)
    records, seed = [], bytes(48)
    for number, message in enumerate((b"", b"abc", bytes(3300))):
        pk = shake(sk := Drbg(seed).draw(32))
        fields = {"msg": message, "pk": pk, "sk": sk, "sm": shake(pk + message) + message}
        records.append(rsp.record_text(number, {"seed": seed} | fields))
    assert run(tmp_path, "\n".join(records), "toy").returncode == 0
    assert "line 3: the file is for another scheme" in run(tmp_path, CLEAN, "toy").stdout


@pytest.mark.slow
def test_the_digests_cover_the_first_record_and_all_hundred(tmp_path):
    folder, records = toy_copy("sound/differs", tmp_path / "crypto_kem/toy/m4"), [*toy_records(100)]
    first, whole = (
        hashlib.sha256("\n".join(r).encode()).hexdigest() for r in (records[:1], records)
    )
    (folder.parent / "scheme.toml").write_text(
        f"known_answers = {{first='{first}', all='{whole}'}}"
    )
    assert "the first known answer" in pkm4("test", "-p", "virtual", folder).stdout
    assert "`all` in scheme.toml" in pkm4("test", "-p", "virtual", "--full", folder).stdout
    sound = toy_copy("sound/ref", folder.with_name("ref"))
    assert "100 known answers" in pkm4("test", "-p", "virtual", "--full", sound).stdout


def test_limits(tmp_path):
    with (tmp_path / "huge.rsp").open("wb") as file:
        file.truncate(rsp.LONGEST_FILE + 1)
    with pytest.raises(UsageError, match="longer than the limit of 512 MiB"):
        rsp.read(tmp_path / "huge.rsp")
    for content, problem in ((b"", "no record"), (b"count = 0\n" * 100_001, "more than 100000")):
        with pytest.raises(UsageError, match=problem):
            values(tmp_path, content)


def test_an_official_file():
    done = pkm4("test", "-p", "host", "-i", "1", "--kat", vectors("PQCkemKAT_434.rsp"), "sikep434")
    assert done.returncode == 1 and "line 5 (count = 0): pk has 378 bytes there" in done.stdout
