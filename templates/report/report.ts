// A report can be read without this script. It adds the filter, keys, side-by-side view and graph highlighting.
import { all, closest, keepInPlace, one } from "../dom.js";
import { isSideBySide, setSideBySide } from "../side-by-side.js";

const filter = one<HTMLInputElement>("#filter");
const keyHelp = one<HTMLDialogElement>("#keys");

function applyFilter(): void {
  const wanted = filter.value.trim().toLowerCase();
  for (const part of all("[data-path]")) part.hidden = !part.dataset.path?.toLowerCase().includes(wanted);
  for (const group of all(".chapter, .passage, .folder")) {
    group.hidden = wanted !== "" && !group.querySelector("[data-path]:not([hidden])");
  }
  const files = all(".file[data-path]");
  const shown = files.filter((file) => !file.hidden).length;
  one("#matches").textContent = wanted ? `${shown} of ${files.length} files` : "";
  document.body.classList.toggle("filtered", wanted !== "");
}

function clearFilter(): void {
  filter.value = "";
  applyFilter();
}

/** Makes a link's target visible if it is collapsed or filtered out. */
function reveal(hash: string): void {
  const target = document.getElementById(hash.slice(1));
  if (target?.closest("[hidden]")) clearFilter();
  for (let part = target; part; part = part.parentElement) if (part instanceof HTMLDetailsElement) part.open = true;
}

function toggleSideBySide(): void {
  const reading = all(".excerpt").find((excerpt) => excerpt.getBoundingClientRect().bottom > 0);
  keepInPlace(reading, () => setSideBySide(!isSideBySide()));
}

/** Moves to the next or previous match: from the focused one if it is in view, else from the top of the viewport. */
function moveFocus(selector: string, by: 1 | -1): void {
  const parts = all(selector).filter((part) => part.checkVisibility());
  const top = (part: Element): number => part.getBoundingClientRect().top;
  const at = parts.findIndex((part) => part === document.activeElement && top(part) >= 0 && top(part) < innerHeight);
  const nearest = by > 0 ? parts.find((part) => top(part) > 0) : parts.findLast((part) => top(part) < 0);
  const next = at >= 0 ? parts[at + by] : nearest;
  if (!next) return;
  next.tabIndex = -1;
  next.focus({ preventScroll: true });
  next.scrollIntoView();
}

const SHORTCUTS = new Map<string, () => void>([
  ["j", () => moveFocus(".excerpt", 1)],
  ["k", () => moveFocus(".excerpt", -1)],
  ["n", () => moveFocus("main > section", 1)],
  ["p", () => moveFocus("main > section", -1)],
  ["o", () => closest(document.activeElement, ".excerpt")?.querySelector("details")?.toggleAttribute("open")],
  ["s", toggleSideBySide],
  ["/", () => filter.focus()],
  ["?", () => keyHelp.showModal()],
]);

function onKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey || keyHelp.open) return;
  if (event.key === "Escape") clearFilter();
  const action = SHORTCUTS.get(event.key);
  if (event.target === filter) {
    if (event.key === "Escape" || event.key === "Enter") filter.blur();
  } else if (action) {
    event.preventDefault();
    action();
  }
}

/** Dims the edges of a graph that do not touch `node`. */
function highlightEdges(node: SVGElement, on: boolean): void {
  for (const edge of all<SVGElement>("[data-ends]", node.ownerSVGElement ?? node)) {
    edge.classList.toggle("dim", on && !edge.dataset.ends?.split(" ").some((end) => end === node.dataset.node));
  }
}

/** Marks, in the contents, the section that crosses the upper part of the viewport. */
function trackCurrentSection(): void {
  const links = new Map(all<HTMLAnchorElement>(".contents > ol a").map((link) => [one(link.hash), link]));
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
one("#split").addEventListener("click", toggleSideBySide);
one("#help").addEventListener("click", () => keyHelp.showModal());
keyHelp.addEventListener("click", () => keyHelp.close());
addEventListener("keydown", onKey);
addEventListener("click", ({ target }) => {
  const hash = closest(target, "a[href^='#']")?.getAttribute("href");
  if (hash) reveal(hash);
});
addEventListener("hashchange", () => reveal(location.hash));
for (const node of all<SVGElement>(".node")) {
  for (const type of ["pointerenter", "focus"]) node.addEventListener(type, () => highlightEdges(node, true));
  for (const type of ["pointerleave", "blur"]) node.addEventListener(type, () => highlightEdges(node, false));
}
one(".tools").hidden = false;
trackCurrentSection();
if (location.hash) reveal(location.hash);
