"""The pages, in real Chromium."""

import json
import os

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from tests.support import SAMPLES, executable, lines_of, program, run, scripted

pytestmark = pytest.mark.heavy
TRAP = "</script><img src=x onerror=document.title='hit'>"
GAMES = f'[White "{TRAP}"]\n\n1. e4 {{{TRAP}}} e5 2. Nf3 Nc6 *\n\n[White "Second"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n'


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    flags = ["--headless", "--disable-gpu", "--disable-dev-shm-usage", "--disable-background-networking"]
    for flag in [*flags, "--host-resolver-rules=MAP * ~NOTFOUND", *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        yield driver


def find(browser, selector):
    return browser.find_elements("css selector", selector)


def text(browser, selector):
    return find(browser, selector)[0].text


def visit(browser, page, width=1280):
    size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    browser.get(page.as_uri())
    assert not browser.get_log("browser") and not browser.execute_script(
        "return performance.getEntriesByType('resource')"
    )
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width


@pytest.fixture
def page(config, tmp_path):
    (tmp_path / "in.pgn").write_text(GAMES)
    file = config([{"name": TRAP, "command": scripted(taste="odd")}, scripted(), scripted(), scripted()])
    run("review", "in.pgn", "--config", file, "--depth", 1, "--html", "page.html")
    return tmp_path / "page.html"


def test_stepping_clicking_and_figures(browser, page):
    visit(browser, page)
    assert len(find(browser, "#board use")) == 32 and len(find(browser, "#ballots tr")) == 5
    proposed = {cell.text for cell in find(browser, "#ballots td:nth-child(2)")}
    assert len(find(browser, ".arrow")) == len(proposed) and len(find(browser, ".arrow.winner")) == 1
    ActionChains(browser).send_keys(Keys.RIGHT, Keys.RIGHT, Keys.LEFT).perform()
    assert "1... e5" in text(browser, "#played") and text(browser, "#rule").startswith("rule ")
    assert find(browser, '[data-square="e4"]')[0].get_dom_attribute("href") == "#white-pawn"
    graph = find(browser, "#graph")[0]
    ActionChains(browser).move_to_element_with_offset(graph, graph.size["width"] // 4, 0).click().perform()
    assert "2... Nc6" in text(browser, "#played")
    Select(find(browser, "#games")[0]).select_by_index(1)
    ActionChains(browser).send_keys(Keys.END).perform()
    assert text(browser, "#chances") == "0% / 0% / 100%"
    link = find(browser, "#disputes a")[0]
    link.click()
    assert link.text in text(browser, "#played")
    assert sum(int(cell.text) for cell in find(browser, "#rules td:nth-child(2)")) == 9
    assert [cell.text for cell in find(browser, "#followed td:nth-child(3)")][1:] == ["100%"] * 3
    assert [cell.text for cell in find(browser, "#agreement tr:last-child td")][1:] == ["100", "100", ""]


def test_names_and_comments_stay_text_on_a_narrow_window(browser, page):
    visit(browser, page, 380)
    assert browser.title == "Synergy: in.pgn" and not find(browser, "img")
    assert all(TRAP in text(browser, selector) for selector in ("#games", "#comment", "#ballots", "#followed"))


def test_a_report_of_1000_games(browser, tmp_path):
    entries = [json.loads(line) for line in lines_of(SAMPLES / "journal-1.jsonl")]
    mixed = (json.dumps(entry | {"game": str(game)}) for entry in entries for game in range(1000))
    (tmp_path / "j.jsonl").write_text("\n".join(mixed))
    run("report", "j.jsonl", "--html", "page.html")
    visit(browser, tmp_path / "page.html")
    assert browser.execute_script("return games.length") == 1000 and len(find(browser, "#moves button")) == 3


def test_the_heat_map(browser, tmp_path):
    engines = [executable(tmp_path / name, taste=taste) for name, taste in (("a", 1), ("b", 1), ("c", 2))]
    run("similarity", *engines, "--count", 25)
    visit(browser, tmp_path / "similarity" / "similarity.html", 380)
    _, twin, other = find(browser, "#rms tr:nth-child(2) td")
    assert twin.text == "0.0" and twin.value_of_css_property("background-color") != other.value_of_css_property(
        "background-color"
    )
    assert "Near-twins: a and b" in text(browser, ".notice")
