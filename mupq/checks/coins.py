"""The cases of a .rsp file whose records give their random bytes."""

import functools

from mupq.checks import explicit, messages, rsp
from mupq.checks.explicit import Case, File, Values, only
from mupq.checks.steps import Step

OUR_NAMES = {"rng": "rnd"}
RECORDS_TRIED = 5  # to tell the interface, in case the first are damaged


def _keypair(v: Values) -> Step:
    coins = b"".join(v.get(name, b"") for name in ("d", "z", "xi"))
    return Step("keypair", {}, coins, only(v, "pk", "sk"))


def _exchange(v: Values) -> list[Step]:
    chain = [_keypair(v), Step("encaps", {}, v["msg"], only(v, "ct", "ss"))]
    chain.append(Step("decaps", due=only(v, "ss")))
    if "ct_n" in v:
        chain.append(Step("decaps", {"ct": v["ct_n"]}, due={"ss": v["ss_n"]}))
    return chain


def _signature(interface: str, v: Values) -> list[Step]:
    if interface == messages.PURE and not v.get("ctx"):  # sm may then have any form
        signing = Step("sign", only(v, "msg"), v.get("rnd", messages.NO_COINS), only(v, "sm"))
        return [_keypair(v), signing, Step("verify")]
    return [_keypair(v), *explicit.signing(interface, v), *explicit.verifying(interface, True, v)]


def _values(record: rsp.Record) -> Values:
    v = {OUR_NAMES.get(n, n): one.value for n, one in record.items() if n not in rsp.NUMBERS}
    if "sm" in v:
        v["signature"] = v["sm"].removesuffix(v["msg"])
    return v


def cases(file: rsp.File) -> File:
    records, interface = [_values(record) for record in file.records], messages.PURE
    if "sm" in records[0]:
        told = map(messages.interface_of, records[:RECORDS_TRIED])
        interface = next(filter(None, told), interface)
    plan = functools.partial(_signature, interface) if "sm" in records[0] else _exchange
    places = (f"line {r['count'].line} (count = {r['count'].text})" for r in file.records)
    return File(
        file.path,
        [
            Case(place, file.primitive, v, plan, explicit.sizes_of(v), interface=interface)
            for place, v in zip(places, records, strict=True)
        ],
    )
