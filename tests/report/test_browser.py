"""The HTML page in headless Chromium, from a local file."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(BROWSER is None, reason="no Chromium on PATH")

FLAGS = ["--headless", "--disable-gpu", "--no-first-run", "--allow-file-access-from-files"]
FLAGS += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
FLAGS += ["--disable-quic", "--virtual-time-budget=5000", "--dump-dom"]

# The report runs unchanged in two frames: a wide one, and a phone's without JavaScript.
DRIVER = """<!DOCTYPE html>
<iframe id="wide" width="1400" height="800" src="REPORT#lemma_4"></iframe>
<iframe id="phone" width="360" height="700" src="REPORT" sandbox="allow-same-origin"></iframe>
<pre id="seen"></pre>
<script>
onload = () => {
  const page = wide.contentDocument, small = phone.contentDocument;
  const visible = (root, what) => [...root.querySelectorAll(what)].filter((e) => e.offsetParent);
  const entries = () => visible(page, "article").map((e) => e.id);
  const rows = () => visible(page, ".row th").map((e) => e.textContent);
  const tick = (value) => page.querySelector(`input[value="${value}"]`).click();
  const type = (text) => {
    page.getElementById("search").value = text;
    page.getElementById("search").dispatchEvent(new Event("input", { bubbles: true }));
  };
  const found = { all: entries() };
  found.linkedTop = page.getElementById("lemma_4").getBoundingClientRect().top;
  const [statement, source] = page.querySelector("#lemma_1 .transcription").children;
  found.sourceBeside = source.offsetLeft > statement.offsetLeft;
  found.inkWidth = page.querySelector(".formula svg").getBBox().width;
  tick("refuted"); found.refuted = entries(); found.refutedRows = rows();
  tick("refuted"); tick("no check"); found.uncheckedRows = rows(); tick("no check");
  type("  KEEPS growing"); found.searched = entries();
  page.querySelector('.findings a[href="#lemma_2"]').click(); found.afterLink = entries();
  found.resources = wide.contentWindow.performance.getEntriesByType("resource").length;
  found.wideOverflow = page.documentElement.scrollWidth - page.documentElement.clientWidth;
  found.phoneOverflow = small.documentElement.scrollWidth - small.documentElement.clientWidth;
  found.phoneEntries = visible(small, "article").map((e) => e.id);
  found.phoneControls = visible(small, "input").length;
  seen.textContent = JSON.stringify(found);
};
</script>"""


@pytest.fixture(scope="module")
def seen(written, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    driver = folder / "driver.html"
    driver.write_text(DRIVER.replace("REPORT", (written / "report.html").as_uri()))
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [BROWSER, *FLAGS, *as_root, f"--user-data-dir={folder / 'profile'}", driver.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=180, check=True).stdout
    return json.loads(html.unescape(re.search(r'<pre id="seen">(.*?)</pre>', dom)[1]))


def test_it_loads_nothing_and_draws_its_formulas(seen):
    assert seen["resources"] == 0
    assert seen["inkWidth"] > 20


def test_filter_by_verdict(seen):
    assert seen["refuted"] == ["lemma_1", "lemma_2", "lemma_3", "edge"]
    assert seen["refutedRows"] == ["Lemma 1", "Lemma 2", "Lemma 3", "Theorem 2"]
    assert seen["uncheckedRows"] == ["Lemma 9"]


def test_search(seen):
    assert seen["searched"] == ["lemma_4"]


def test_a_deep_link_reaches_its_entry_even_through_a_filter(seen):
    assert 0 <= seen["linkedTop"] < 120
    assert seen["afterLink"] == seen["all"]


def test_the_source_stands_beside_the_statement(seen):
    assert seen["sourceBeside"]
    assert seen["wideOverflow"] == 0


def test_a_phone_without_javascript_shows_everything_within_its_width(seen):
    assert len(seen["all"]) == 14
    assert seen["phoneEntries"] == seen["all"]
    assert seen["phoneControls"] == 0
    assert seen["phoneOverflow"] == 0
