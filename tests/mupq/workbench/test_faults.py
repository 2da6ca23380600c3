"""Each skip has the outcome that the code says, and leaves nothing behind for the next."""

import struct

import pytest

from mupq.errors import Failure, UsageError
from mupq.workbench.faults import CRASH, NO_EFFECT, VALUE, Campaign, Choice
from mupq.workbench.places import places

WRONG = [struct.pack("<I", 41), bytes(4)]


@pytest.mark.parametrize(("function", "arguments"), [("admits", WRONG), ("selects", [bytes(4)])])
def test_each_skip_has_its_outcome(function, arguments, image, gadgets):
    report = Campaign(image, function, arguments).run(Choice())
    lines = (gadgets / "checks.S").read_text().splitlines()
    assert report.totals.total() == report.executed == len(report.outcomes) > 6
    for address, place in places(image, report.outcomes).items():
        line = lines[int(place.source.removeprefix("checks.S:")) - 1]
        assert report.outcomes[address] == {line.partition("@ ")[2]: 1}, line


def test_a_hang_is_a_crash_and_each_run_starts_afresh(image):
    one, three = (Campaign(image, "loops", [0]).run(Choice(), threads=k) for k in (1, 3))
    assert one == three and (one.executed, one.hangs) == (406, 1)
    assert list(one.outcomes.values())[:3] == [{CRASH: 1}, {NO_EFFECT: 200}, {NO_EFFECT: 200}]


def test_a_classifier_sees_the_changed_results(image):
    def classify(faulty, right):
        assert right.value == 1 and right.arguments == tuple(WRONG)
        return "admitted" if faulty.value == 0 and faulty.arguments[1] == WRONG[0] else None

    totals = Campaign(image, "admits", WRONG).run(Choice(), classify).totals
    assert (totals["admitted"], totals[VALUE]) == (1, 1)
    with pytest.raises(Failure, match="a name or None, not True"):
        Campaign(image, "admits", WRONG).run(Choice(), lambda *_: True)


def test_only_c_says_that_it_returns_nothing(image):
    arguments = [bytes(8), bytes(16)]
    names = "compares_inline", "compares", "sound"
    assert [Campaign(image, f, arguments).ignores_value for f in names] == [True, False, False]


def test_the_choice_of_instructions(image):
    campaign = Campaign(image, "compares", [bytes(8), bytes(16)])

    def functions(**choice):
        report = campaign.run(Choice(**choice))
        return [image.function_at(address).name for address in report.outcomes]

    every = functions()
    first, last = every.index("sound"), len(every) - every[::-1].index("unmask")
    assert functions(first="sound", last="unmask") == every[first:last]
    assert functions(only=["unmask", "sound"]) == [f for f in every if f != "compares"]
    assert functions(exclude=["sound"]) == [f for f in every if f != "sound"]
    half = campaign.run(Choice(final_percent=50))
    assert half.totals.total() == (half.executed + 1) // 2
    assert image.symbols["compares"].address not in half.outcomes
    a, again, b = (campaign.run(Choice(sample=9, seed=seed)) for seed in (1, 1, 2))
    assert a == again != b and a.totals.total() == 9
    whole = campaign.run(Choice()).outcomes
    assert all(own <= whole[at] for at, own in a.outcomes.items())
    for choice, complaint in (
        (Choice(only=["ignores"]), "does not reach ignores"),
        (Choice(first="unmasked"), "did you mean unmask"),
        (Choice(only=["unmask"], exclude=["unmask"]), "no instruction"),
    ):
        with pytest.raises(UsageError, match=complaint):
            campaign.run(choice)


def test_a_skip_may_lead_to_a_much_longer_run(image):
    assert Campaign(image, "refuses_early", [0]).run(Choice()).totals[VALUE] == 1
    assert Campaign(image, "refuses_early", [0], hang=1000).run(Choice()).totals[VALUE] == 0
