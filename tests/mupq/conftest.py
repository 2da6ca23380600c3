import pytest
from stand_in import running_bench

bench = pytest.fixture(running_bench, name="bench")
