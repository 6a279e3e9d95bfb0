import { all, one } from "./dom.js";

/** Puts each added row beside the removed row that it replaces. No row is replaced, so links to rows keep working. */
function pairRows(hunk: HTMLTableSectionElement): void {
  let [left, right] = [0, 0];
  for (const row of [...hunk.rows].filter((each) => !each.matches(".twin"))) {
    if (row.matches(".added")) setGridRow(row, ++right);
    else if (row.matches(".removed")) setGridRow(row, ++left);
    else {
      left = right = Math.max(left, right) + 1;
      setGridRow(row, left);
      if (row.matches(".context")) setGridRow(twinOf(row), left);
    }
  }
}

function setGridRow(row: HTMLElement, number: number): void {
  row.style.setProperty("--row", String(number));
}

/** An unchanged row shows on both sides. Its twin is the copy for the left side. */
function twinOf(row: HTMLElement): HTMLElement {
  const previous = row.previousElementSibling;
  if (previous instanceof HTMLElement && previous.matches(".twin")) return previous;
  const twin = document.importNode(row, true);
  row.before(twin);
  for (const name of ["id", "tabindex"]) twin.removeAttribute(name);
  twin.classList.add("twin");
  twin.setAttribute("aria-hidden", "true");
  return twin;
}

export function isSideBySide(): boolean {
  return document.body.classList.contains("split");
}

/** Lays out the diffs below `root` in two columns. A one-sided diff, such as a new file's, keeps the whole width. */
export function pairSides(root: ParentNode): void {
  for (const diff of all<HTMLTableElement>(".diff", root)) {
    if (!diff.querySelector(".context") && !(diff.querySelector(".added") && diff.querySelector(".removed"))) continue;
    for (const hunk of diff.tBodies) pairRows(hunk);
    diff.classList.add("two-sided");
  }
}

/** Switches the whole page, and its button. */
export function setSideBySide(on: boolean): void {
  one("#split").setAttribute("aria-pressed", String(on));
  document.body.classList.toggle("split", on);
  if (on) pairSides(document.body);
}
