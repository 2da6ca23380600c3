import os
import re
import shutil
from xml.etree import ElementTree

import pytest
from made_up import (
    AVR,
    AWKWARD,
    FAST,
    PROFILE,
    PUBLISHED,
    Page,
    awkward,
    convert,
    emulated,
    profiled,
    record,
    saved,
)
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

from mupq.catalog.published import Published
from mupq.records import Call
from mupq.report import flames, plots
from mupq.report.results import collect

pytestmark = pytest.mark.slow

QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync"
QUIET += " --disable-background-networking --disable-component-update --disable-dev-shm-usage"
CSS = "css selector"


def page_of(folder, *records):
    (folder / "page.html").write_text(convert("html", saved(folder, *records)).out, "utf-8")
    return folder / "page.html"


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    return page_of(
        tmp_path_factory.mktemp("usual"),
        profiled(record("b9", (1000,), published=PUBLISHED, security="broken")),
        record("b10", (900,), stack=5000),
        record("a", ()),
        record("c", (20_000,), implementation="ref"),
    )


@pytest.fixture(scope="module")
def platforms(tmp_path_factory):
    """Three platforms, with the longest names and figures of the shipped folders."""
    security = "188-bit, pre-quantum; non-standard, with an unconfirmed curve"
    about = {"implementation": "m4stack", "security": security, "published": PUBLISHED}
    return page_of(
        tmp_path_factory.mktemp("platforms"),
        emulated("ring"),
        record("ring", under=AVR, implementation="avr"),
        profiled(record("sikep751compressed", (2 * 10**9,), 50_000, **about)),
        record("ring"),
        record("ring", implementation="ref"),
    )


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not (chromium and (driver := shutil.which("chromedriver"))):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for argument in QUIET.split() + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as running:
        yield running


def show(browser, page, width=1300, theme="light"):
    size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    features = [{"name": "prefers-color-scheme", "value": theme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    browser.get(page.as_uri())


def texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
    return browser.execute_script(script, selector)


@pytest.mark.parametrize("name", ["usual", "platforms"])
def test_the_page_refers_to_nothing_outside_it_and_repeats(name, request):
    html = (page := request.getfixturevalue(name)).read_text()
    assert not re.search(r"://|src=|@import", html)
    ids = re.findall(r' id="([^"]+)"', html)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="|url\()#?([^")]+)', html)) <= set(ids)
    assert convert("html", page.parent).out == html


def test_without_results_the_page_says_so(tmp_path):
    assert "There are no results" in convert("html", tmp_path).out


def test_each_setting_has_pictures_of_its_own(tmp_path):
    peers = [*PUBLISHED, Published("A paper at 168 MHz", {"keypair": 5000}, clock_mhz=168)]
    both = (profiled(record(under=under, published=peers)) for under in ({}, FAST))
    html = page_of(tmp_path, *both).read_text()
    for name in ("records", "trade-offs", "profiles"):
        slow, fast = re.findall(rf'(?s)<section id="{name}(?:-2)?">.*?</section>', html)
        assert "are estimates" in fast and "are estimates" not in slow and "at 24 MHz" in slow


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("width", [360, 1300])
def test_it_fits_the_window_and_follows_the_theme(browser, usual, width, theme):
    show(browser, usual, width, theme)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width

    def is_light(selector, name):
        colour = browser.find_element(CSS, selector).value_of_css_property(name)
        return int(re.search(r"\d+", colour)[0]) > 127

    assert is_light("body", "background-color") == (theme == "light")
    assert is_light("td", "color") == is_light("svg text", "fill") == (theme == "dark")
    assert browser.get_log("browser") == []


def test_each_platform_has_a_part_of_its_own(platforms):
    found = {}
    for table in Page(platforms.read_text()).tables:
        found.setdefault(table.headings[1], set()).update(row[1] for row in table.rows[1:])
    assert list(found.items()) == [
        ("virtual STM32F4 Discovery, 24 MHz", {"m4", "m4stack", "ref"}),
        ("virtual Arduino Mega, 16 MHz", {"avr"}),
        ("Linux on ARMv7-A with NEON", {"neon"}),
    ]


def test_no_header_is_cut_off_at_1280_pixels(browser, platforms):
    show(browser, platforms, 1280)
    script = """return [...document.querySelectorAll("th button")].map((label) => {
        const text = document.createRange();
        text.selectNodeContents(label);
        const boxes = [label, label.closest("th"), label.closest(".scroll"), document.body];
        const edge = Math.min(...boxes.map((box) => box.getBoundingClientRect().right));
        return [label.textContent, text.getBoundingClientRect().right > edge + 1];
    })"""
    headers = browser.execute_script(script)
    assert len(headers) > 50 and [name for name, is_cut in headers if is_cut] == []


def visible_folders(browser):
    script = """return [...document.querySelectorAll("[data-folder]")]
        .filter((item) => item.checkVisibility() && getComputedStyle(item).display !== "none")
        .map((item) => item.dataset.folder)"""
    return set(browser.execute_script(script))


def test_the_filter_works_with_the_keyboard(browser, platforms):
    def press(*keys):
        ActionChains(browser).send_keys(*keys).perform()
        return visible_folders(browser)

    show(browser, platforms)
    everything = visible_folders(browser)
    assert press("/", "M4 ring") == {"ring/m4"}
    assert texts(browser, "[role=status]") == ["1 of 5 shown"]
    assert not browser.find_element(CSS, "#platform-2").is_displayed()
    assert press(", /avr") == {"ring/m4", "ring/avr"}
    assert press(Keys.TAB, Keys.DOWN, Keys.DOWN) == {"ring/avr"}
    assert press(Keys.DOWN) == set() and browser.find_element(CSS, "#no-match").is_displayed()
    assert press(Keys.ESCAPE) == everything and browser.get_log("browser") == []


def test_without_scripts_everything_but_the_filter_is_shown(browser, platforms):
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        show(browser, platforms)
    finally:
        browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    assert len(visible_folders(browser)) == 5
    assert not browser.find_element(CSS, ".filter").is_displayed()
    assert "non-standard" in browser.find_element(CSS, ".banner").text


def test_tables_sort_by_value_with_absent_figures_last(browser, usual):
    show(browser, usual)
    table = "#comparison-across-schemes .table:first-of-type"
    for column, order in ((3, "b10 b9 c a"), (3, "c b9 b10 a"), (1, "a b9 b10 c")):
        browser.find_element(CSS, f"{table} th:nth-child({column}) button").click()
        assert texts(browser, f"{table} td:first-child") == order.split()
    assert texts(browser, "th[aria-sort=ascending]") == ["Scheme"]


def test_bars_are_to_scale_against_the_best_figure(browser, usual):
    show(browser, usual)
    widths = [bar.rect["width"] for bar in browser.find_elements(CSS, ".bar i")]
    assert [4000 * w / widths[1] for w in widths] == pytest.approx(
        [1000, 4000, 2000, 1000], rel=0.02
    )
    assert [re.sub(r"\W as", "", text) for text in texts(browser, ".verdict b")] == [
        "4.00 fast",
        "2.00 slow",
    ]


def test_points_lie_where_their_tips_say(browser, usual):
    show(browser, usual)
    script = """return [...document.querySelectorAll(".points title")].map(
        (tip) => [tip.textContent, tip.parentElement.getBoundingClientRect()])"""
    points = dict(browser.execute_script(script))
    assert "b9/m4: 6,000 cycles, 676 bytes" in points and len(points) == 6
    small = points["b9/m4: 6,000 cycles, 1,620 bytes"]
    large = points["b10/m4: 5,400 cycles, 15,120 bytes"]
    slow = points["c/ref: 120,000 cycles, 1,620 bytes"]
    assert small["x"] == pytest.approx(slow["x"], abs=1) and small["x"] < large["x"]
    assert slow["y"] < small["y"] < large["y"]


def test_a_flame_graph_zooms_in_and_out(browser, usual):
    show(browser, usual)
    frames = {frame.text: frame for frame in browser.find_elements(CSS, ".flames button")}

    def shares():
        return {
            n: round(f.rect["width"] / frames["top"].rect["width"], 2) for n, f in frames.items()
        }

    assert shares() == (whole := {"top": 1, "large": 0.7, "small": 0.2, "inner": 0.4})
    frames["large"].click()
    assert shares() == {"top": 1, "large": 1, "small": 0, "inner": 0.57}
    assert texts(browser, "output") == ["large: 700 cycles (70.00%) in 1 call"]
    frames["top"].click()
    assert shares() == whole


def test_text_stays_text(browser, usual, tmp_path):
    records = [awkward(text) for text in AWKWARD]
    for one in records:
        one.conditions = records[4].conditions
    page = page_of(tmp_path, *records)
    assert Page(page.read_text()).tags <= Page(usual.read_text()).tags
    show(browser, page, 360)
    assert browser.title == "pkm4 results" and len(texts(browser, "script")) == 1
    for place in ("#speed-evaluation td:first-child", ".flames button", ".contest em"):
        assert sorted(texts(browser, place)) == sorted(AWKWARD)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360


def test_callees_lie_side_by_side_under_their_caller():
    laid = {f.function: (f.depth, f.start, f.width) for f in flames.frames(PROFILE)}
    assert laid == {
        "top": (0, 0, 1),
        "large": (1, 0, 0.7),
        "small": (1, 0.7, 0.2),
        "inner": (2, 0, 0.4),
    }


def test_a_deep_recursion_is_laid_out():
    assert flames.frames([Call("f", k - 1, 1, 1) for k in range(5000)])[-1].depth == 4999


def test_the_headline_has_the_figures_and_the_warnings_as_text():
    about = {"published": PUBLISHED, "security": "broken"}
    slower = record("$x^$ <b>", (3000,), implementation="compact", **about)
    results = collect([record("$x^$ <b>", **about), slower, record("none")])
    svg = plots.headline(results)
    shown = [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]
    assert {"$x^$ <b>", "1 k against 4 k", "2 k against 1 k"} <= set(shown)
    assert not {"none", "3 k against 4 k"} & set(shown)
    assert "broken" in " ".join(shown) and "cycles modelled" in " ".join(shown)
    assert plots.headline(results) == svg
