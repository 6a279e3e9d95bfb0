import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-languageserver/node";

const CAPABLE = { window: { showDocument: { support: true } }, workspace: { codeLens: { refreshSupport: true } } };
const REQUEST_DEADLINE_MS = 120_000;
const EXIT_DEADLINE_MS = 30_000;

/** Talks to `ccr lsp` as an editor does. Lines count from 1 here. */
export class LanguageClient {
  /** What the server has sent unasked, as `{ method, ...params }`. */
  readonly heard = [];
  private readonly uris = new Map();
  private version = 0;

  constructor(
    readonly sandbox,
    readonly server,
    readonly connection = createMessageConnection(server.stdout, server.stdin),
  ) {
    connection.onNotification((method, params) => void this.heard.push({ method, ...params }));
    connection.onRequest((method, params) => {
      this.heard.push({ method, ...params });
      return method === "window/showDocument" ? { success: true } : (params?.actions?.at(-1) ?? null);
    });
    server.on("exit", () => connection.dispose());
    connection.listen();
  }

  static async start(sandbox, { capabilities = CAPABLE, initializationOptions = undefined } = {}) {
    const options = { cwd: sandbox.scratch, env: sandbox.env, stdio: ["pipe", "pipe", "inherit"] };
    const client = new LanguageClient(sandbox, spawn("ccr", ["lsp", "--stdio"], options));
    await client.send("initialize", {
      processId: process.pid,
      rootUri: null,
      capabilities,
      initializationOptions,
    });
    await client.connection.sendNotification("initialized", {});
    return client;
  }

  /** Kills a server that keeps `waiting` from ending. That fails its open requests, where the test would hang. */
  private inTime(waiting, deadlineMs) {
    const timer = setTimeout(() => this.server.kill("SIGKILL"), deadlineMs);
    return waiting.finally(() => clearTimeout(timer));
  }

  private send(method, params) {
    return this.inTime(this.connection.sendRequest(method, params), REQUEST_DEADLINE_MS);
  }

  uri(file) {
    return this.uris.get(file) ?? pathToFileURL(this.sandbox.path(file)).href;
  }

  open(file, text = this.sandbox.read(file), uri = this.uri(file)) {
    this.uris.set(file, uri);
    const textDocument = { uri, languageId: "any", version: ++this.version, text };
    return this.connection.sendNotification("textDocument/didOpen", { textDocument });
  }

  /** Gives the buffer another text, and does not save it. */
  type(file, text) {
    const textDocument = { uri: this.uri(file), version: ++this.version };
    return this.connection.sendNotification("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
  }

  request(method, file, params = {}) {
    return this.send(`textDocument/${method}`, { textDocument: { uri: this.uri(file) }, ...params });
  }

  async hover(file, line) {
    return (await this.request("hover", file, { position: { line: line - 1, character: 0 } }))?.contents.value ?? null;
  }

  async lenses(file) {
    return (await this.request("codeLens", file)).map(({ range, command }) => [range.start.line + 1, command.title]);
  }

  /** Returns what the server sent while it ran the command. */
  async execute(command, file, line, more = {}) {
    const before = this.heard.length;
    const argument = { uri: this.uri(file), line: line - 1, ...more };
    await this.send("workspace/executeCommand", { command, arguments: [argument] });
    return this.heard.slice(before).filter(({ method }) => method.startsWith("window/show"));
  }

  /** The server's resident memory, with its threads. Only Linux tells it. */
  megabytes() {
    if (process.platform !== "linux") return undefined;
    return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${this.server.pid}/status`, "utf8"))[1]) / 1024;
  }

  /** Returns the exit status or the signal. */
  async stop() {
    if (this.server.exitCode === null && !this.server.signalCode) {
      const exited = once(this.server, "exit");
      const asked = this.connection.sendRequest("shutdown").then(() => this.connection.sendNotification("exit"));
      await this.inTime(Promise.allSettled([asked, exited]), EXIT_DEADLINE_MS);
    }
    return this.server.exitCode ?? this.server.signalCode;
  }
}

export async function withLanguageClient(sandbox, body, options = {}) {
  const client = await LanguageClient.start(sandbox, options);
  try {
    await body(client);
  } finally {
    await client.stop();
  }
}
