// Requests to the server. They are retried for as long as it is down.
import type { PageResponses, PageState } from "../../lib/live/page/protocol.js";
import { settings, sleep } from "./page.js";

const RETRY_MS = 500;
/** Once a review has ended, its server is gone until the next version. */
const IDLE_RETRY_MS = 1500;

type Query = [name: string, value: string | number][];

function urlOf(name: string, query: Query = []): string {
  const pairs: Query = [["version", settings.version], ["view", settings.view], ...query];
  return `${name}?${new URLSearchParams(pairs.map(([key, value]) => [key, String(value)]))}`;
}

/** Rejects with the server's message if it refuses. `onRetry` is called each time that it cannot be reached. */
async function request(url: string, options?: RequestInit, onRetry?: () => void): Promise<unknown> {
  for (;;) {
    const answer = await fetch(url, options)
      .then(async (response) => ({ ok: response.ok, text: await response.text() }))
      .catch(() => null);
    if (answer?.ok) return JSON.parse(answer.text);
    if (answer) throw new Error(answer.text.trim());
    onRetry?.();
    await sleep(RETRY_MS);
  }
}

export function get<Name extends keyof PageResponses>(name: Name, query: Query): Promise<PageResponses[Name]> {
  return request(urlOf(name, query)) as Promise<PageResponses[Name]>;
}

/** `key` is an idempotency key: the server ignores one that it has seen, so a retry is safe. */
export async function post(action: string, body: object, onRetry?: () => void): Promise<void> {
  const text = JSON.stringify({ key: crypto.randomUUID(), version: settings.version, ...body });
  await request(action, { method: "POST", headers: { "Content-Type": "application/json" }, body: text }, onRetry);
}

/** `onState` gets the review's state at each change. After a disconnect, it gets all threads again. */
export function subscribe(onState: (state: PageState) => void, onDisconnect: () => void): void {
  let isOpen = true;
  const connect = (): void => {
    const source = new EventSource(urlOf("events"));
    source.onmessage = ({ data }: MessageEvent<string>): void => {
      const state = JSON.parse(data) as PageState;
      isOpen = state.status === "open";
      onState(state);
    };
    source.onerror = (): void => {
      source.close();
      onDisconnect();
      setTimeout(connect, isOpen ? RETRY_MS : IDLE_RETRY_MS);
    };
  };
  connect();
}
