// The filter, the reader's place, copying and the graph's lights.
// Without this script the page shows everything, and no controls.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const isShown = (element) => Boolean(element) && !element.closest("[hidden]");
const bar = byId("filters");
const search = byId("search");
const boxes = all("input[type=checkbox]", bar);

// Searching

// Words and numbers between spaces, so that "Prop.3" and "prop 3" read alike.
const wordsOf = (text) => text.toLowerCase().match(/\p{L}+|\p{N}+(\.\p{N}+)*/gu) ?? [];
const spaced = (text) => ` ${wordsOf(text).join(" ")} `;

// A word may be cut short and a number may not. A number belongs to the word before it.
function patternsOf(query) {
  const terms = [];
  for (const word of wordsOf(query)) {
    const isNumber = /^\p{N}/u.test(word);
    const pattern = isNumber ? ` ${word.replaceAll(".", "\\.")}(?= )` : ` ${word}\\S*`;
    terms.push(isNumber && terms.length ? terms.pop() + pattern : pattern);
  }
  return terms.map((term) => new RegExp(term, "u"));
}

const texts = new Map();

// What a reader sees of an entry, with its name. Folded source would give matches out of sight.
function textOf(entry) {
  if (!texts.has(entry)) {
    const parts = [entry.id];
    const walker = document.createTreeWalker(entry, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (!node.parentElement.closest("details, button, .code")) parts.push(node.data);
    }
    texts.set(entry, spaced(parts.join(" ")));
  }
  return texts.get(entry);
}

function applyFilter() {
  const wanted = boxes.filter((box) => box.checked).map((box) => box.value);
  const patterns = patternsOf(search.value);
  const matches = (text) => patterns.every((pattern) => pattern.test(text));
  const rows = all(".row");
  const isNamed = (row) => matches(spaced(row.dataset.names));
  // "Prop. 3" asks for that result, and not for each one that mentions it.
  const byLabel = /\p{N}/u.test(search.value) && rows.some(isNamed);

  for (const row of rows) {
    const section = byId(row.dataset.section);
    const entries = section ? all("article", section) : [];
    const isWhole = isNamed(row);
    for (const entry of entries) entry.hidden = !isWhole && (byLabel || !matches(textOf(entry)));
    const isWanted = !wanted.length || wanted.includes(row.parentElement.dataset.standing);
    row.hidden = !isWanted || !(isWhole || entries.some((entry) => !entry.hidden));
    if (section) section.hidden = row.hidden;
  }
  for (const group of all("#table tbody")) {
    const count = all(".row:not([hidden])", group).length;
    group.hidden = count === 0;
    group.querySelector(".count").textContent = count;
  }

  const isFiltered = wanted.length > 0 || patterns.length > 0;
  for (const topic of all(".topic")) topic.hidden = isFiltered;
  byId("shown").value = isFiltered ? `${rows.filter(isShown).length} of ${rows.length} results` : "";
  byId("clear").hidden = !isFiltered;
}

// The address holds the filter, and the history entry holds the reader's place.

const LANDMARKS = "#summary, .topic, #verdicts > h2, .row, .result > header, article";
let place = null;
let placedAt = null;

// The place changes only when the reader scrolls, so it outlasts a filter that hides it.
function currentPlace() {
  if (scrollY !== placedAt) {
    const edge = bar.getBoundingClientRect().bottom + 16;
    const inView = all(LANDMARKS).find((each) => each.getBoundingClientRect().bottom > edge);
    const landmark = scrollY > 0 && inView?.closest("[id]");
    place = landmark ? { id: landmark.id, top: landmark.getBoundingClientRect().top } : { id: "" };
    placedAt = scrollY;
  }
  return place;
}

function goTo(wanted) {
  const landmark = byId(wanted.id);
  if (!landmark) scrollTo(0, 0);
  else if (isShown(landmark)) scrollBy(0, landmark.getBoundingClientRect().top - wanted.top);
  else byId("verdicts").scrollIntoView();
  [place, placedAt] = [wanted, scrollY];
}

const linkedElement = () => byId(location.hash.slice(1));

function remember() {
  const address = new URL(location);
  const show = boxes.filter((box) => box.checked).map((box) => box.value).join(" ");
  for (const [name, value] of [["show", show], ["q", search.value]]) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  if (linkedElement() && !isShown(linkedElement())) address.hash = "";
  const open = all("details[open]").map((fold) => fold.id);
  history.replaceState({ place: currentPlace(), open }, "", address);
}

function setFilter(show, query) {
  for (const box of boxes) box.checked = show.includes(box.value);
  search.value = query;
  applyFilter();
}

function arrive() {
  const asked = new URLSearchParams(location.search);
  setFilter((asked.get("show") ?? "").split(" "), asked.get("q") ?? "");
  const target = linkedElement();
  if (history.state) {
    for (const fold of all("details")) unfold(fold, history.state.open.includes(fold.id));
    goTo(history.state.place);
  } else if (target) {
    // A link must reach its target even when the filter or a fold hides it.
    if (!isShown(target)) setFilter([], "");
    if (target.closest("details")) unfold(target.closest("details"), true);
    target.scrollIntoView();
    remember();
  }
}

function refilter(change) {
  const before = currentPlace();
  change();
  goTo(before);
  remember();
}

// Each helper is in the page once, and is copied under a claim's source when that is opened.
function unfold(fold, isOpen) {
  fold.open = isOpen;
  if (!isOpen || fold.querySelector(".helper")) return;
  for (const link of all(".helpers a", fold)) {
    const helper = byId(link.hash.slice(1)).cloneNode(true);
    helper.id = `${fold.id}-${helper.id}`;
    link.hash = helper.id;
    fold.append(helper);
  }
}

// Copying

async function copy(text, button) {
  const words = (button.dataset.words ??= button.textContent);
  const isCopied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  button.textContent = isCopied || copyBySelection(text) ? "Copied" : "Could not copy";
  setTimeout(() => (button.textContent = words), 1500);
}

// For a page that is served without HTTPS, or shown in a frame.
function copyBySelection(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", fill, { once: true });
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", fill);
  return isCopied;
}

// A formula's LaTeX is in the page at size zero. As rich text it would be pasted at that size.
function copyPlainly(event) {
  const selection = getSelection();
  if (!all(".tex").some((formula) => selection.containsNode(formula, true))) return;
  event.clipboardData.setData("text/plain", selection.toString());
  event.preventDefault();
}

function save(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/x-python" }));
  link.download = name;
  link.click();
}

// The graph

function light(box) {
  const falls = (box?.dataset.falls ?? "").split(" ");
  const lit = box ? [box.dataset.box, ...falls] : [];
  for (const each of all("[data-box]")) {
    each.classList.toggle("dim", Boolean(box) && !lit.includes(each.dataset.box));
  }
  for (const arrow of all("[data-from]")) {
    const leadsOn = arrow.dataset.to.split(" ").some((end) => falls.includes(end));
    arrow.classList.toggle("dim", Boolean(box) && !(lit.includes(arrow.dataset.from) && leadsOn));
  }
  byId("lit").value = box?.querySelector("title").textContent ?? "";
}

// Wiring

bar.addEventListener("input", () => refilter(applyFilter));
byId("clear").addEventListener("click", () => refilter(() => setFilter([], "")));
byId("choose").addEventListener("click", ({ target }) => {
  target.setAttribute("aria-expanded", target.getAttribute("aria-expanded") !== "true");
});
addEventListener("popstate", arrive);
addEventListener("toggle", ({ target }) => unfold(target, target.open), true);
document.addEventListener("copy", copyPlainly);

let pause;
for (const type of ["scroll", "toggle"]) {
  addEventListener(type, () => {
    clearTimeout(pause);
    pause = setTimeout(remember, 150);
  }, true);
}
addEventListener("click", ({ target }) => {
  const script = target.closest("details")?.querySelector("pre");
  if (target.closest("a")) remember();
  else if (target.matches(".copy")) copy(target.dataset.copy ?? script.textContent, target);
  else if (target.matches(".save")) save(target.dataset.name, script.textContent);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus({ preventScroll: true });
});
for (const box of all("[data-box]")) {
  for (const type of ["mouseenter", "focus"]) box.addEventListener(type, () => light(box));
  for (const type of ["mouseleave", "blur"]) box.addEventListener(type, () => light(null));
}

document.documentElement.classList.add("scripted");
const measureBar = () => document.body.style.setProperty("--bar", `${bar.offsetHeight}px`);
new ResizeObserver(measureBar).observe(bar);
measureBar();
history.scrollRestoration = "manual";
arrive();
