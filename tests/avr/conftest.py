import shutil

import pytest


@pytest.fixture(autouse=True, scope="session")
def _needs_the_compiler():
    if not shutil.which("avr-gcc"):
        pytest.skip("avr-gcc is not installed")
