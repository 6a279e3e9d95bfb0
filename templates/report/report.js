/* global setSideBySide */
// The page is whole without this. It adds the filter, the keys, the side-by-side switch and the graph's highlights.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [filter, split, keys] = ["filter", "split", "keys"].map((id) => document.getElementById(id));

function applyFilter() {
  const wanted = filter.value.trim().toLowerCase();
  for (const part of all("[data-path]")) part.hidden = !part.dataset.path.toLowerCase().includes(wanted);
  for (const group of all(".chapter, .passage, .folder")) {
    group.hidden = wanted !== "" && !group.querySelector("[data-path]:not([hidden])");
  }
  const files = all(".file[data-path]");
  const shown = files.filter((file) => !file.hidden).length;
  document.getElementById("matches").textContent = wanted ? `${shown} of ${files.length} files` : "";
  document.body.classList.toggle("filtered", wanted !== "");
}

function clearFilter() {
  filter.value = "";
  applyFilter();
}

/** A link must land also on what is folded or filtered out. */
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target?.closest("[hidden]")) clearFilter();
  for (let part = target; part; part = part.parentElement) if (part.matches("details")) part.open = true;
  return target;
}

function toggleSplit() {
  const on = split.getAttribute("aria-pressed") !== "true";
  const reading = all(".excerpt").find((excerpt) => excerpt.getBoundingClientRect().bottom > 0);
  const top = () => reading?.getBoundingClientRect().top ?? 0;
  const before = top();
  split.setAttribute("aria-pressed", on);
  setSideBySide(document.body, on);
  if (scrollY > 0) scrollBy(0, top() - before);
}

/** Goes on from the part in focus while that is in view, and otherwise from the top of the window. */
function step(selector, by) {
  const parts = all(selector).filter((part) => part.checkVisibility());
  const box = (part) => part.getBoundingClientRect();
  const at = parts.findIndex(
    (part) => part === document.activeElement && box(part).top >= 0 && box(part).top < innerHeight,
  );
  const nearest = by > 0 ? parts.find((part) => box(part).top > 0) : parts.findLast((part) => box(part).top < 0);
  const next = at >= 0 ? parts[at + by] : nearest;
  if (!next) return;
  next.tabIndex = -1;
  next.focus({ preventScroll: true });
  next.scrollIntoView();
}

const ACTIONS = new Map([
  ["j", () => step(".excerpt", 1)],
  ["k", () => step(".excerpt", -1)],
  ["n", () => step("main > section", 1)],
  ["p", () => step("main > section", -1)],
  ["o", () => document.activeElement.closest(".excerpt")?.querySelector("details")?.toggleAttribute("open")],
  ["s", toggleSplit],
  ["/", () => filter.focus()],
  ["?", () => keys.showModal()],
]);

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || keys.open) return;
  if (event.key === "Escape") clearFilter();
  if (event.target === filter) {
    if (event.key === "Escape" || event.key === "Enter") filter.blur();
  } else if (ACTIONS.has(event.key)) {
    event.preventDefault();
    ACTIONS.get(event.key)();
  }
}

/** Dims the arrows that have nothing to do with a node. */
function trace(node, on) {
  for (const part of all("[data-ends]", node.ownerSVGElement)) {
    part.classList.toggle("dim", on && !part.dataset.ends.split(" ").includes(node.dataset.node));
  }
}

/** Marks, in the contents, the section that crosses the upper part of the window. */
function followReading() {
  const links = new Map(all(".contents > ol a").map((link) => [document.querySelector(link.hash), link]));
  const observer = new IntersectionObserver(
    (changes) => {
      const current = changes.findLast((change) => change.isIntersecting)?.target;
      if (current) for (const [section, link] of links) link.ariaCurrent = section === current ? "location" : null;
    },
    { rootMargin: "-10% 0px -89% 0px" },
  );
  for (const section of links.keys()) observer.observe(section);
}

filter.addEventListener("input", applyFilter);
split.addEventListener("click", toggleSplit);
document.getElementById("help").addEventListener("click", () => keys.showModal());
keys.addEventListener("click", () => keys.close());
addEventListener("keydown", onKey);
addEventListener("click", ({ target }) => {
  const link = target.closest("a[href^='#']");
  if (link) reveal(link.getAttribute("href"));
});
addEventListener("hashchange", () => reveal(location.hash));
for (const node of all(".node")) {
  for (const type of ["pointerenter", "focus"]) node.addEventListener(type, () => trace(node, true));
  for (const type of ["pointerleave", "blur"]) node.addEventListener(type, () => trace(node, false));
}
document.querySelector(".tools").hidden = false;
followReading();
if (location.hash) reveal(location.hash);
