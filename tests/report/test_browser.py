"""The HTML page in headless Chromium, from a local file, as a referee and an author use it."""

import re
import shutil

import pytest

from theorycheck.findings import Review
from theorycheck.findings.words import plain

sync_api = pytest.importorskip("playwright.sync_api")

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(BROWSER is None, reason="no Chromium on PATH")

PHONE = {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def browser():
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def visit(browser, written):
    """Opens the report. It must run without an error, and load nothing."""
    contexts, trouble = [], []
    address = (written / "report.html").as_uri()

    def visit(ending="", **options):
        permissions = ["clipboard-read", "clipboard-write"]
        contexts.append(browser.new_context(permissions=permissions, offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda sent: sent.url.startswith(address) or trouble.append(sent.url))
        page.goto(address + ending)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert trouble == []


def entries(page):
    return page.locator("article:visible").evaluate_all("all => all.map(each => each.id)")


def rows(page):
    return page.locator(".row:visible th").all_inner_texts()


def top(page, anchor):
    return page.locator(f"#{anchor}").bounding_box()["y"]


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def press(button):
    """Click a button that copies, and wait until it has."""
    button.evaluate(
        "it => { it.done = new Promise(yes => new MutationObserver(() => yes(it.textContent))"
        ".observe(it, { childList: true })) }"
    )
    button.click()
    assert button.evaluate("it => it.done") == "Copied"


def read_on(page, anchor):
    """Scroll a little way into an entry, and wait until the page has noted the place."""
    page.evaluate("id => { document.getElementById(id).scrollIntoView(); scrollBy(0, 37) }", anchor)
    for _ in range(600):
        if page.evaluate("history.state?.place.id") == anchor:
            return pytest.approx(top(page, anchor), abs=2)
        page.wait_for_timeout(100)
    pytest.fail(f"the page never noted that the reader is at {anchor}")


def test_each_cause_and_refutation_copies_its_paragraph(visit, sample):
    page, review = visit(), Review(sample)
    assert page.locator("[id^=Cause] .copy").count() == len(review.points)
    press(page.locator("#Cause-1 .copy"))
    assert clipboard(page) == plain(review.points[0].text)

    for claim in sample.claims:
        has_button = page.locator(f"#{claim.name} > header .copy").count() == 1
        assert has_button == (claim.verdict in ("refuted", "suspicious", "vacuous"))
    press(page.locator("#lemma_2 > header .copy"))
    assert clipboard(page).startswith("Lemma 2 is refuted")
    page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject() }")
    press(page.locator("#lemma_1 > header .copy"))
    assert r"The $\ell_1$ error is at most half" in clipboard(page)


def test_selected_text_keeps_its_formulas(visit, sample):
    page = visit()
    assert page.locator(".formula svg").first.evaluate("it => it.getBBox().width") > 20
    page.locator("#lemma_1 > p").first.click(click_count=3, position={"x": 5, "y": 10})
    page.keyboard.press("ControlOrMeta+c")
    assert clipboard(page).strip() == r"The $\ell_1$ error is at most half of delta."
    page.locator("#lemma_1").select_text()
    page.keyboard.press("ControlOrMeta+c")
    assert f"$${sample.claims[0].tex}$$" in clipboard(page)
    assert "Copy" not in clipboard(page)


def test_the_filters_counts_are_those_of_the_headline(visit):
    page = visit()
    headline = re.findall(r"\d+", page.inner_text(".counts"))
    shown = {}
    for box, count in zip(page.locator("#standings input").all(), headline[1:], strict=True):
        box.check()
        assert page.inner_text("#shown") == f"{count} of {headline[0]} results"
        shown[box.get_attribute("value")] = rows(page)
        box.uncheck()
    assert shown["refuted"] == ["Lemma 1", "Lemma 2", "Lemma 3"]
    assert (shown["survived"], shown["unchecked"]) == (["Lemma 8"], ["Lemma 9"])


def test_the_search_matches_words_and_labels(visit):
    page = visit()
    for query, found in {
        "  GROWING keeps": ["Lemma 4"],
        "telesc": ["Lemma 8"],
        "elescopes": [],
        "Thm. 1": ["Theorem 1"],
        "lem.1": ["Lemma 1"],
        "Def 1": ["Definition 1"],
        "lemma 9": ["Lemma 9"],
        "Lemma 10": [],
        "world_term (": ["Lemma 1"],
    }.items():
        page.fill("#search", query)
        assert rows(page) == found, query
    assert entries(page) == ["lemma_1"]


def test_the_filter_is_in_the_address_and_survives_reload_and_back(visit):
    page = visit()
    everything = entries(page)
    page.check("input[value=refuted]")
    page.check("input[value=depends]")
    page.fill("#search", "verdict")
    filtered = entries(page)
    assert page.url.endswith("report.html?show=refuted+depends&q=verdict")
    assert entries(visit("?show=refuted+depends&q=verdict")) == filtered != everything

    place = read_on(page, "lemma_3")
    page.reload()
    assert (entries(page), top(page, "lemma_3")) == (filtered, place)
    assert page.input_value("#search") == "verdict"

    # This link leads to what the filter hides.
    page.locator('#theorem-1 a[href="#lemma-8"]').first.dispatch_event("click")
    assert entries(page) == everything
    assert page.url.endswith("report.html#lemma-8") and 0 < top(page, "lemma-8") < 150
    page.go_back()
    assert (entries(page), top(page, "lemma_3")) == (filtered, place)
    page.go_forward()
    assert entries(page) == everything and 0 < top(page, "lemma-8") < 150


def test_the_reader_keeps_their_place(visit):
    page = visit("#lemma_4")
    assert 0 < top(page, "lemma_4") < 150
    page.click("#Source-lemma_1 summary")
    place = read_on(page, "lemma_2")
    page.reload()
    assert top(page, "lemma_2") == place and page.is_visible("#Source-lemma_1 pre >> nth=0")
    page.keyboard.press("/")
    page.keyboard.type("refuted")
    assert top(page, "lemma_2") == place
    page.keyboard.type(" fresh")
    assert entries(page) == ["lemma_3"]
    page.click("#clear")
    assert top(page, "lemma_2") == place


def test_the_graph_lights_up_what_the_text_names_and_leads_to_it(visit):
    page = visit()
    page.hover('[data-box][href="#lemma-1"]')
    lit = page.locator("[data-box]:not(.dim)").evaluate_all("all => all.map(a => a.href.baseVal)")
    assert sorted(lit) == ["#definition-1", "#lemma-1", "#theorem-1"]
    assert page.locator("[data-from]:not(.dim)").count() == 2
    for said in page.inner_text("#lit"), page.inner_text("#lemma-1 > .aside"):
        assert "by 2 results: Theorem 1 and Definition 1." in said
    page.click('[data-box][href="#lemma-8"]')
    assert 0 < top(page, "lemma-8") < 150


def test_an_entry_can_be_audited_from_the_page(visit, sample):
    page = visit()
    assert "tc.le" not in page.inner_text("#lemma_1")
    page.click("#Source-lemma_1 summary")
    page.wait_for_selector("#Source-lemma_1 .helper")
    for code in "return tc.le(x**2, x)", "return np.sqrt(x)", "TOP = 2":
        assert code in page.inner_text("#lemma_1")

    page.click("#Script-lemma_1 summary")
    press(page.locator("#Script-lemma_1 .copy"))
    assert clipboard(page) == sample.claims[0].script
    with page.expect_download() as saving:
        page.click("#Script-lemma_1 .save")
    assert saving.value.suggested_filename == "check_lemma_1.py"
    assert saving.value.path().read_text("utf-8") == sample.claims[0].script

    page.click("#lemma_1 .code a[href='#run']")
    assert "pip install" in page.inner_text(":target")


def test_on_a_phone_all_fits_and_the_keyboard_reaches_the_search_first(visit):
    page = visit(viewport=PHONE)
    page.keyboard.press("Tab")
    page.keyboard.type("lemma")
    assert page.input_value("#search") == "lemma"
    page.click("#choose")
    for control in page.locator("#filters :is(input, button, label, output)").all():
        box = control.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= PHONE["width"]
    page.click("#clear")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    sizes = page.locator("svg[role=img] text[style]").evaluate_all(
        "all => all.map(it => parseFloat(it.style.fontSize) * it.ownerSVGElement.getScreenCTM().a)"
    )
    assert min(sizes) > 10


def test_without_javascript_it_shows_everything_and_no_controls(visit):
    page = visit(viewport=PHONE, java_script_enabled=False)
    assert page.locator("article:visible").count() == 14
    assert page.locator("input:visible, button:visible").count() == 0
