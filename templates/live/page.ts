// The settings and helpers that all of the page's modules share.
import type { PageSettings } from "../../lib/live/page/protocol.js";
import { one } from "../dom.js";

export const settings = JSON.parse(document.body.dataset.settings ?? "") as PageSettings;

export const pluralize = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** False for an earlier version, and once the review has ended. */
export const isWritable = (): boolean => !document.body.classList.contains("read-only");

export function cloneTemplate<T extends HTMLElement = HTMLElement>(selector: string): T {
  return document.importNode(one<T>("*", one<HTMLTemplateElement>(selector).content), true);
}

/** Use this only for HTML that the server rendered, since nothing is escaped. */
export function parseHtml(html: string): DocumentFragment {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

const PREFIX = `ccr:${settings.review}:`;

/** This review's values in localStorage. If the browser refuses storage, they are lost on reload and nothing fails. */
export const storage = {
  get<T>(name: string): T | null {
    try {
      return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null") as T | null;
    } catch {
      return null;
    }
  },
  set(name: string, value: unknown): void {
    try {
      if (value === null) localStorage.removeItem(PREFIX + name);
      else localStorage.setItem(PREFIX + name, JSON.stringify(value));
    } catch {
      // What was typed is still on the page.
    }
  },
  namesStartingWith(start: string): string[] {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
      return keys.map((key) => key.slice(PREFIX.length));
    } catch {
      return [];
    }
  },
};
