// Filtering and search. Without this script the page shows everything, and no controls.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const filters = document.getElementById("filters");
const search = document.getElementById("search");
const boxes = all("input[type=checkbox]", filters);
const plain = (text) => text.toLowerCase().replace(/\s+/g, " ").trim();
const texts = new Map(all("article").map((entry) => [entry, plain(`${entry.id} ${entry.textContent}`)]));

function update() {
  const wanted = boxes.filter((box) => box.checked).map((box) => box.value);
  const phrase = plain(search.value);
  const matches = (tag, text) => (!wanted.length || wanted.includes(tag)) && text.includes(phrase);
  const isEmpty = (parent, selector) => all(selector, parent).every((child) => child.hidden);

  for (const [entry, text] of texts) entry.hidden = !matches(entry.dataset.verdict, text);
  for (const section of all(".result")) section.hidden = isEmpty(section, "article");
  for (const row of all(".row")) {
    const section = document.getElementById(row.dataset.section);
    row.hidden = section ? section.hidden : !matches("no check", plain(row.textContent));
  }
  for (const group of all("#verdicts tbody")) group.hidden = isEmpty(group, ".row");

  const isFiltered = wanted.length > 0 || phrase !== "";
  for (const topic of all(".topic")) topic.hidden = isFiltered;
  const shown = `${all(".row:not([hidden])").length} of ${all(".row").length} results`;
  document.getElementById("shown").value = isFiltered ? shown : "";
}

// A link must reach its target even when a filter hides it.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target || !target.closest("[hidden]")) return;
  search.value = "";
  for (const box of boxes) box.checked = false;
  update();
  target.scrollIntoView();
}

filters.addEventListener("input", update);
window.addEventListener("hashchange", () => reveal(location.hash));
document.addEventListener("click", (event) => reveal(event.target.closest("a")?.hash ?? ""));
filters.hidden = false;
update();
