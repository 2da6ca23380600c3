"""The calibration data, the page that is written from it, and the command that measures it."""

import re
import statistics

import pytest
from support import ROOT, TOYS, image, pkm4

from mupq.catalog import targets
from mupq.measure import calibration


def test_the_page_is_written_from_the_data():
    page = (ROOT / calibration.PAGE).read_text()
    assert calibration.with_tables(page) == page, "run `make figures`"
    assert page.count("the median error is") == 2


def test_the_nucleos_recorded_errors_are_within_bounds():
    figures = calibration.load(targets.board("nucleo-l4r5zi"))
    assert len(figures) >= 40 and len(calibration.by_folder(figures)) >= 12
    assert statistics.median(abs(figure.error) for figure in figures) <= 0.65
    assert max(abs(figure.error) for figure in figures if figure.is_mostly_assembly) <= 2.5


@pytest.mark.parametrize("board", ["stm32f4discovery", "nucleo-l4r5zi"])
def test_the_command_compares_what_an_image_prints(board, tmp_path):
    """A toy of ours stands under the name of pqm4's image, so the errors are huge."""
    target = targets.board(board)
    bike = calibration.by_folder(calibration.load(target))["crypto_kem/bikel1/m4f"]
    file = tmp_path / "crypto_kem_bikel1_m4f_speed.elf"
    file.write_bytes(image(TOYS / "sound/ref", "speed", board=board).content)
    done = pkm4("calibrate", "-p", target.platforms[0], tmp_path)
    counts = [int(n) for n in re.findall(r"cycles:\n(\d+)", pkm4("run", file).stdout)]
    errors = (100 * (n / figure.published - 1) for n, figure in zip(counts, bike, strict=True))
    assert done.returncode == 0 and " / ".join(f"{e:+.2f}" for e in errors) in done.stdout
    assert "3 of these counts differ" in done.stdout and "have no image here" in done.stdout


def test_wrong_images_are_named(tmp_path):
    done = pkm4("calibrate", tmp_path)
    assert done.returncode == 2 and "has none of this board's images, such as" in done.stderr
    file = tmp_path / "crypto_kem_bikel1_m4f_speed.elf"
    for content, cause in (
        (b"not firmware", "not an STM32F407 image"),
        (image(TOYS / "broken/secret", "speed").content, "ERROR KEYS"),
    ):
        file.write_bytes(content)
        done = pkm4("calibrate", tmp_path)
        assert done.returncode == 1 and file.name in done.stderr and cause in done.stderr
