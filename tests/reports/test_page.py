import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from pipeline import grade
from tests.support.command import write_tree

pytestmark = pytest.mark.needs("chromium", "chromedriver")
MARKUP = "<img src=x onerror=document.title=1>"


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--window-size=1400,1000"]
    flags += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    for flag in flags + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def open_report(browser, folder, answers, tests):
    keys = {f"t/{n}.{kind}": "1 2\n" for n in range(1, tests + 1) for kind in ("in", "out")}
    write_tree(folder, keys | {f"c/{name}": text for name, text in answers.items()})
    grade(class_="c", tests="t", out="out")
    browser.get((folder / "out/report.html").as_uri())
    return lambda selector: browser.find_elements("css selector", selector)


def test_the_matrix_sorts_filters_and_shows_the_difference(browser, tmp_path):
    answers = {f"Zoé/{n}.out": "1 2\n" for n in (1, 2)}
    answers |= {"Bia/1.out": "1 2\n", "Bia/2.out": "1  2\n"}
    answers |= {f"{MARKUP}/1.out": "1 2", f"{MARKUP}/2.out": f"</script>{MARKUP}"}
    find = open_report(browser, tmp_path, answers, tests=2)

    def names():
        return [each.text for each in find("tbody th") if each.is_displayed()]

    assert names() == [MARKUP, "Bia", "Zoé"]
    assert [cell.text for cell in find("td[data-test]")] == ["✓", "WA", "✓", "PE", "✓", "✓"]
    assert find(".ranking li")[0].text.split() == ["2", "2/3"]
    assert [bar.text for bar in find(".histogram b") if bar.text] == ["2", "1"]

    find("td[data-test]")[1].click()
    assert "</script><img·src=x" in find("#detail pre")[1].text
    browser.switch_to.active_element.send_keys(Keys.DOWN)
    assert [pane.text for pane in find("#detail pre")] == ["1 │ 1·▸2¶", "1 │ 1·▸·2¶"]
    assert "between two tokens differ" in find("#detail")[0].text

    for _ in range(2):
        find("thead th.score")[0].click()
    assert names()[0] == "Zoé"
    find("input[type=checkbox]")[0].click()
    assert [each.is_displayed() for each in find("th.test")] == [False, True]
    find("input[type=search]")[0].send_keys("zoe")
    assert names() == ["Zoé"]
    Select(find("select")[0]).select_by_value("PE")
    assert names() == []
    assert (browser.title, find("img"), browser.get_log("browser")) == ("Grading report", [], [])
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_a_large_class_is_drawn_whole_from_a_small_page(browser, tmp_path):
    answers = {f"s{s}/{n}.out": f"1 {s * n % 7}" for s in range(300) for n in range(1, 51, 5)}
    open_report(browser, tmp_path, answers, tests=50)
    assert (
        browser.execute_script("return document.querySelectorAll('[data-test]').length") == 15_000
    )
    assert (tmp_path / "out/report.html").stat().st_size < 500_000
