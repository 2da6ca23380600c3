import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
pytest.register_assert_rewrite("support")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the slow tests, as CI does")
    parser.addoption("--full", action="store_true", help="run every test, which takes hours")
    parser.addoption("--shard", default="1/1", metavar="K/N", help="run the Kth of N parts")


def pytest_collection_modifyitems(config, items):
    shard, shards = map(int, config.getoption("--shard").split("/"))
    if not 1 <= shard <= shards:
        raise pytest.UsageError("--shard takes K/N with K from 1 to N")
    items[:] = items[shard - 1 :: shards]
    tiers = () if config.option.full else ("full",) if config.option.slow else ("full", "slow")
    left_out = {item for item in items if any(map(item.get_closest_marker, tiers))}
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]
