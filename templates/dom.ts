export function all<T extends Element = HTMLElement>(selector: string, root: ParentNode = document): T[] {
  return [...root.querySelectorAll<T>(selector)];
}

/** Finds an element that the template always renders. */
export function one<T extends Element = HTMLElement>(selector: string, root: ParentNode = document): T {
  const found = root.querySelector<T>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

/** Like `Element.closest`, but it also takes an event's target and `document.activeElement`. */
export function closest<T extends Element = HTMLElement>(start: EventTarget | null, selector: string): T | null {
  return start instanceof Element ? start.closest<T>(selector) : null;
}

/** Runs `change`, then scrolls so that `anchor` stays where it was in the viewport. */
export function keepInPlace(anchor: Element | undefined, change: () => void): void {
  const top = (): number => anchor?.getBoundingClientRect().top ?? 0;
  const before = top();
  change();
  if (scrollY > 0) scrollBy(0, top() - before);
}
