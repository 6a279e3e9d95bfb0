import type { Replay } from "../agents/claude/replay.js";

const ORDERS = "src/orders.ts";

/** The example project before the sessions. */
export const DEMO_FILES: Record<string, string> = {
  "README.md": "# shop\n\nTakes orders and sends receipts.\n",
  "test/imports.test.cjs": `const assert = require("node:assert");
const { existsSync, readdirSync, readFileSync } = require("node:fs");
const { test } = require("node:test");

test("every import leads to a file", () => {
  for (const file of readdirSync("src"))
    for (const [, name] of readFileSync("src/" + file, "utf8").matchAll(/from "(.+)\\.js"/g))
      assert.ok(existsSync("src/" + name + ".ts"), name);
});
`,
  "src/container.ts": `import { OrderService } from "./orders.js";

export function createContainer() {
  const orders = new OrderService();
  return { orders };
}
`,
  [ORDERS]: `export interface Order {
  id: string;
  email: string;
  total: number;
}

export class OrderService {
  private readonly orders = new Map<string, Order>();

  async place(order: Order): Promise<void> {
    this.orders.set(order.id, order);
  }

  find(id: string): Order | undefined {
    return this.orders.get(id);
  }
}
`,
};

/** The line that the first session writes and the second rewrites. */
export const DEMO_LINE = `${ORDERS}:15`;
const THROW = 'throw new Error("Duplicate order");';

export function refuseDuplicates(agent: Replay): void {
  agent.start();
  agent.prompt("Refuse an order whose id is taken.");
  agent.bash("ccr intent 'A double click on Pay overwrote an order that was already paid' --beat 'Duplicate orders'");
  agent.edit(ORDERS, "    this.orders.set(", `    if (this.orders.has(order.id)) ${THROW}\n    this.orders.set(`);
  agent.stop("An id can now be used only once.");
}

/**
 * An interface, its implementation and its registration; then a second concern in one of the same files. Returns the
 * reason that ccr recalled.
 */
export function sendReceipts(agent: Replay): string {
  agent.start();
  agent.prompt("Email one receipt for each order, also when a client retries.");

  agent.bash(
    "ccr intent 'Orders depend on an interface, so that tests and other channels need no mail server' " +
      "--beat 'Receipts behind an interface' --instead-of 'calling the mail client from OrderService, which ties every order test to SMTP'",
  );
  agent.write(
    "src/notifier.ts",
    `export interface Notifier {
  send(recipient: string, message: string): Promise<void>;
}
`,
  );
  agent.edit(
    ORDERS,
    "export interface Order {",
    'import type { Notifier } from "./notifier.js";\n\nexport interface Order {',
  );
  agent.edit(ORDERS, "  async place(", "  constructor(private readonly notifier: Notifier) {}\n\n  async place(");
  agent.edit(
    ORDERS,
    "    this.orders.set(order.id, order);\n",
    "    this.orders.set(order.id, order);\n    await this.notifier.send(order.email, `Order ${order.id}: ${order.total} paid`);\n",
  );

  agent.bash(
    "ccr intent 'Email is the one channel that every customer has, and the container is the only place that picks it' " +
      "--beat 'Receipts behind an interface' --because src/notifier.ts",
  );
  agent.write(
    "src/email-notifier.ts",
    `import type { Notifier } from "./notifier.js";

export class EmailNotifier implements Notifier {
  constructor(private readonly endpoint: string) {}

  async send(recipient: string, message: string): Promise<void> {
    const body = JSON.stringify({ to: recipient, text: message });
    await fetch(this.endpoint, { method: "POST", body });
  }
}
`,
  );
  agent.edit(
    "src/container.ts",
    "import { OrderService }",
    'import { EmailNotifier } from "./email-notifier.js";\nimport { OrderService }',
  );
  agent.edit(
    "src/container.ts",
    "export function createContainer() {\n  const orders = new OrderService();",
    "export function createContainer(mailEndpoint: string) {\n  const notifier = new EmailNotifier(mailEndpoint);\n  const orders = new OrderService(notifier);",
  );

  agent.bash(
    "ccr intent 'Clients retry after a timeout, so a repeat must succeed and send no second receipt' --beat 'Retries send nothing twice'",
  );
  const recalled = agent.toldDuring(() => agent.edit(ORDERS, THROW, "return;"));
  agent.bash(
    "printf '\\nPlacing the same order again has no effect.\\n' >> README.md",
    "Note the behaviour in the README",
  );
  agent.bash("node --test", "Run the tests");
  agent.stop("Receipts now go out by email, once for each order.");
  return recalled;
}
