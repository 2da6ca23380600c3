import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
pytest.register_assert_rewrite("support")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the tests that take minutes")
    parser.addoption("--shard", default="1/1", metavar="K/N", help="run the Kth of N parts")


def pytest_collection_modifyitems(config, items):
    shard, shards = map(int, config.getoption("--shard").split("/"))
    if not 1 <= shard <= shards:
        raise pytest.UsageError("--shard takes K/N with K from 1 to N")
    items[:] = items[shard - 1 :: shards]
    if not config.getoption("--full"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("full")])
        items[:] = [item for item in items if not item.get_closest_marker("full")]
