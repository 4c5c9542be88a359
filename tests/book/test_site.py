"""Reading the built book in a real browser: its pages, menus, figures, links and search."""

import json
import re
from functools import cache
from urllib.parse import unquote, urldefrag

import pytest
from bs4 import BeautifulSoup
from lessons import LESSONS, cells, each_lesson
from playwright.sync_api import expect
from visiting import LAPTOP, PHONE, SITE, part, press

from firm.course.questions import bank
from firm.course.questions.text import plain

PAGES = sorted(path.relative_to(SITE).as_posix() for path in SITE.rglob("*.html"))
CUT_WITH_NO_CUE = """() => [...document.querySelectorAll("article *")]
  .filter(e => e.scrollWidth > e.clientWidth + 2 && getComputedStyle(e).overflowX != "visible")
  .filter(e => !e.closest(".katex, .has-more, [type=file]") && e.clientWidth > 1)
  .map(e => e.textContent.slice(0, 60))"""


@cache
def parsed(name):
    return BeautifulSoup((SITE / name).read_text(), "html.parser")


def test_every_lesson_has_a_page():
    assert {f"notebooks/{path.stem}.html" for path in LESSONS} <= set(PAGES)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_a_phone_and_loads_no_python(device, server, name):
    page = device(PHONE)
    page.goto(name)
    page.locator("article details").evaluate_all("found => found.forEach(d => d.open = true)")
    page.evaluate("document.fonts.ready.then(() => new Promise(done => setTimeout(done, 100)))")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
    assert page.evaluate(CUT_WITH_NO_CUE) == []
    assert page.locator(".math .katex").count() == page.locator(".math").count()
    assert page.get_by_role("searchbox").count() == (0 if name.startswith("slides/") else 1)
    sizes = page.locator("article :is(h1, h2, h3)").evaluate_all(
        "found => found.map(h => parseFloat(getComputedStyle(h).fontSize))"
    )
    assert all(size < sizes[0] for size in sizes[1:])
    page.locator("article code").evaluate_all("found => found.forEach(code => code.remove())")
    assert "$" not in "".join(page.locator("article p").all_text_contents())
    assert name == "docs/drill.html" or not any("pyodide" in path for path in server.sent)


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_somewhere(name):
    for link in parsed(name).select("a[href]:not([href^=http])"):
        file, anchor = urldefrag(link["href"])
        target = ((SITE / name).parent / file).resolve() if file else SITE / name
        assert target.is_file(), link["href"]
        assert not anchor or unquote(anchor) in ids(target.relative_to(SITE).as_posix()), link[
            "href"
        ]


@cache
def ids(name):
    return {tag["id"] for tag in parsed(name).select("[id]")}


@pytest.mark.parametrize("name", ["glossary", "formulas"])
def test_the_look_up_pages_link_to_passages(name):
    links = parsed(f"notebooks/{name}.html").select("article a.internal")
    assert sum("#" in link["href"] for link in links) >= 0.9 * len(links) > 20


def test_a_statement_is_linked_where_it_is_cited():
    cited = parsed("notebooks/14_10_weekend.html").find("a", string="Proposition 14.2")
    assert cited["href"].endswith("14_01_geometry.html#proposition-14-2")


@pytest.mark.parametrize("scripts", [True, False])
def test_both_menus_open_on_a_phone(device, scripts):
    page = device(PHONE, java_script_enabled=scripts)
    page.goto("notebooks/14_01_geometry.html")
    link = page.locator(".sidebar-drawer").get_by_role("link", name="14.4 Stacking")
    expect(link).not_to_be_in_viewport()
    page.locator(".nav-overlay-icon").tap()
    link.tap()
    expect(page.locator("h1")).to_contain_text("14.4 Stacking")
    page.locator(".toc-header-icon").tap()
    page.locator(".toc-drawer").get_by_role("link", name="Which other data?").tap()
    expect(page.get_by_role("heading", name="Which other data?")).to_be_in_viewport()


def test_the_sidebars_follow_the_page_on_a_laptop(device):
    page = device(LAPTOP)
    page.goto("notebooks/part3_2_real_data.html")
    expect(page.locator(".current-page > a")).to_be_in_viewport()
    page.locator("#the-puzzle-at-home p").nth(1).evaluate("p => p.scrollIntoView()")
    expect(page.locator(".scroll-current > a").last).to_have_text("The puzzle at home")


def search(page, query):
    page.goto("index.html")
    if page.viewport_size["width"] == PHONE:
        page.get_by_role("button", name="Menu").tap()
    page.get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("found")
    return page.locator("#search-results li")


@pytest.mark.parametrize(
    ("query", "word"),
    [("purge", "purg"), ("deflated Sharpe", "deflated"), ("orthogonalization", "orthogonalis")],
)
def test_search_lands_on_the_passage(device, width, query, word):
    page = device(width)
    results = search(page, query)
    assert not re.search(r"\\[a-z(]|plt\.", " ".join(results.all_text_contents()))
    press(results.locator("a[href*='notebooks/']:not([href*=glossary])").first)
    expect(page.locator(":target")).to_be_in_viewport()
    expect(page.locator(":target")).to_contain_text(word, ignore_case=True)


def test_what_is_searched_for_stays_text(device):
    page = device()
    assert search(page, "<img src=x> zzzz").count() == 0
    expect(page.get_by_role("status")).to_contain_text("<img src=x>")


def test_search_spoils_no_solution():
    index = (SITE / "_static/passages.js").read_text().partition("= ")[2].rstrip(";")
    text = " ".join(passage["text"] for passage in json.loads(index)).replace("’", "'")
    parts = [found[2] for found in bank.parts().values()]

    def searchable(secrets):
        pieces = [re.sub(r"[`*]", "", plain(secret)).strip()[:70] for secret in secrets]
        return [piece for piece in pieces if len(piece) == 70 and piece in text]

    assert searchable(secret for p in parts for secret in [p.worked, *p.hints]) == []
    assert len(searchable(p.ask for p in parts)) > 20


@each_lesson
def test_every_control_changes_its_figure(device, width, path):
    expected = sum("firm.explore(" in cell.source for cell in cells(path, "code"))
    assert len(parsed(f"notebooks/{path.stem}.html").select(".explorer")) == expected
    if not expected:
        return
    page = device(width)
    page.goto(f"notebooks/{path.stem}.html")
    for control in page.locator(".explorer .control").all():
        image = control.locator("..").locator("img:visible")
        image.scroll_into_view_if_needed()
        before = image.evaluate("i => i.decode().then(() => i.currentSrc)")
        if control.get_by_role("radio").count():
            press(control.get_by_role("radio", checked=False).first)
        else:
            slider = control.get_by_role("slider")
            slider.press("ArrowRight" if slider.input_value() == "0" else "ArrowLeft")
        expect(image).not_to_have_js_property("currentSrc", before)
        assert image.evaluate("i => i.decode().then(() => i.naturalWidth)")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_figure_is_drawn_for_its_screen_and_its_theme(device, width, theme):
    page = device(width, color_scheme=theme)
    page.goto("index.html")
    image = page.locator("article img:visible")
    source = image.evaluate("i => i.decode().then(() => i.currentSrc)")
    svg = (SITE / "_images" / source.rpartition("/")[2]).read_text()
    pixels_a_point = image.bounding_box()["width"] / float(re.search(r'width="([\d.]+)pt', svg)[1])
    assert 9 * pixels_a_point >= 11
    assert ("#000000" in svg) == (theme == "light")


def test_no_figure_is_a_bitmap_or_lacks_words():
    images = [image for name in PAGES for image in parsed(name).select("article img")]
    assert len(images) > 80
    assert [i["src"] for i in images if not i["src"].endswith(".svg") or len(i["alt"]) < 30] == []


@pytest.mark.parametrize("how", ["no scripts", "as a file"])
def test_without_python_the_book_reads_and_says_how_to_get_the_checks(device, how):
    page = device(java_script_enabled=how != "no scripts")
    name = "notebooks/14_01_geometry.html"
    page.goto((SITE / name).as_uri() if how == "as a file" else name)
    expect(page.locator(".katex-display").first).to_be_visible()
    expect(page.locator(".without-python")).to_contain_text("make serve", use_inner_text=True)
    expect(page.locator(".without-python")).to_be_visible()
    if how == "as a file":
        part(page, "geometry.1a").get_by_role("button", name="Check").tap()
        expect(part(page, "geometry.1a").get_by_role("status")).to_contain_text("make serve")
