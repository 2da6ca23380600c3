from pathlib import Path

import pytest

from mupq.workbench import open_folder


@pytest.fixture(scope="session")
def gadgets():
    return Path(__file__).with_name("gadgets")


@pytest.fixture(scope="session")
def image(gadgets):
    return open_folder(gadgets).image
