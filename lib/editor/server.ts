// The language server. This thread only answers from what it has, and starts no git: jobs.ts does that.
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import {
  CodeActionTriggerKind,
  CodeLensRefreshRequest,
  createConnection,
  MessageType,
  TextDocuments,
  TextDocumentSyncKind,
  type CancellationToken,
  type ClientCapabilities,
  type CodeActionParams,
  type CodeLens,
  type Command,
  type Connection,
  type Hover,
  type InitializeResult,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import * as z from "zod/mini";
import { version } from "../../package.json";
import { contextOfEntry, symbolsAround } from "../change/history/change-context.js";
import { hasText } from "../change/shown-entry.js";
import { CcrError, messageOf } from "../support/errors.js";
import { endBySignal } from "../support/exit.js";
import { hoverMarkdown, hoverText, type HoverFacts } from "../view/hover.js";
import type { BufferReasons } from "./buffer-reasons.js";
import { EditorCommands, reasonOfEntry } from "./commands.js";
import { isAnyThreadBusy } from "./job-thread.js";
import type { JobReply, KnownLine } from "./jobs.js";
import { setLatest } from "./latest.js";
import { lensesOf } from "./lenses.js";
import { COMMANDS, REASON_REQUEST, RELATED_REQUEST, type BufferLine, type EntryReason } from "./protocol.js";
import { ReasonCache } from "./reason-cache.js";
import { relatedPlaces, type RelatedPlace } from "./related.js";

const WATCH_MS = 1000;
/** How long the threads get to end. VS Code kills a server that takes two seconds to shut down. */
const SHUTDOWN_MS = 1500;
/** An editor asks for the lenses of a hidden document again when it shows it. */
const WATCHED_DOCUMENTS = 16;

const Settings = z.object({ codeLens: z.boolean() });
const LineArgument = z.object({
  uri: z.string(),
  line: z.int(),
  entry: z.optional(z.string()),
  reason: z.optional(z.string()),
});

const INITIALIZED: InitializeResult = {
  serverInfo: { name: "ccr", version },
  capabilities: {
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
    hoverProvider: true,
    codeLensProvider: { resolveProvider: false },
    codeActionProvider: true,
    executeCommandProvider: { commands: Object.keys(COMMANDS) },
  },
};

function parseArgument(argument: unknown): z.infer<typeof LineArgument> {
  const { data } = LineArgument.safeParse(argument);
  if (data) return data;
  throw new CcrError("USAGE", 'ccr\'s commands take one argument: {"uri": …, "line": …}, with lines counted from 0.');
}

class ReasonServer {
  private readonly cache = new ReasonCache((reply) => this.tellProblems(reply));
  private readonly commands: EditorCommands;
  private readonly told = new Set<string>();
  /** By document, the stamp at which its lenses were last asked for, and the one that was seen last. */
  private readonly lensStamps = new Map<string, { asked: string; seen: string }>();
  private showsLenses = true;
  /** The document that was opened or hovered over last. Its changes are analysed ahead of a hover. */
  private current = "";
  private analysing?: BufferReasons;

  constructor(
    private readonly connection: Connection,
    private readonly documents: TextDocuments<TextDocument>,
    private readonly client: ClientCapabilities,
  ) {
    this.commands = new EditorCommands(connection, client);
    documents.onDidOpen(({ document }) => void this.visit(document.uri));
    documents.onDidClose(({ document }) => this.close(document.uri));
    connection.onHover(({ textDocument: { uri }, position: { line } }) => this.hover({ uri, line }));
    connection.onCodeLens(({ textDocument: { uri } }, token) => this.lenses(uri, token));
    connection.onCodeAction((request) => this.actions(request));
    connection.onExecuteCommand(({ command, arguments: [argument] = [] }) =>
      this.execute(command, argument).catch((error) => this.commands.sayFault(error)),
    );
    connection.onRequest(REASON_REQUEST, (argument: unknown) => this.reasonAt(parseArgument(argument)));
    connection.onRequest(RELATED_REQUEST, (argument: unknown) => this.relatedTo(parseArgument(argument)));
    connection.onDidChangeConfiguration(({ settings }) => {
      this.configure((settings as { ccr?: unknown } | null)?.ccr);
      this.refreshLenses();
    });
    connection.onShutdown(() => Promise.race([this.cache.close(), sleep(SHUTDOWN_MS)]));
    setInterval(() => this.watch(), WATCH_MS).unref();
  }

  configure(settings: unknown): void {
    this.showsLenses = Settings.safeParse(settings).data?.codeLens ?? this.showsLenses;
  }

  /** Each problem is told once, since the next hover would meet it again. */
  private tellProblems({ warnings, fault }: Omit<JobReply, "result">): void {
    const isNew = (message: string): boolean => !this.told.has(message) && Boolean(this.told.add(message));
    for (const warning of warnings.filter(isNew)) this.connection.console.warn(warning);
    if (fault && isNew(fault)) this.commands.say(`ccr cannot read the reasons here: ${fault}`, MessageType.Warning);
  }

  private async reasonsOf(uri: string): Promise<BufferReasons | null> {
    const document = this.documents.get(uri);
    try {
      return document ? await this.cache.reasonsOf(uri, document.getText()) : null;
    } catch (error) {
      this.tellProblems({ warnings: [], fault: messageOf(error) });
      return null;
    }
  }

  private async visit(uri: string): Promise<BufferReasons | null> {
    this.current = uri;
    const buffer = await this.reasonsOf(uri);
    if (buffer && uri === this.current && buffer.traced !== this.analysing?.traced) {
      this.analysing = buffer;
      // The hover that waits for this answer goes first.
      setImmediate(() => void this.cache.contextsOf(buffer, () => this.analysing === buffer).catch(() => {}));
    }
    return buffer;
  }

  private close(uri: string): void {
    this.cache.forget(uri);
    this.lensStamps.delete(uri);
    if (uri === this.current) this.analysing = undefined;
  }

  private async hover({ uri, line }: BufferLine): Promise<Hover | null> {
    const buffer = await this.visit(uri);
    const known = buffer?.at(line);
    if (!buffer || !known) return null;
    const context = this.contextAt(buffer, known);
    const facts = { file: buffer.place.file, reason: { ...known.reason, line: line + 1 }, context };
    const isPlain = this.client.textDocument?.hover?.contentFormat?.includes("markdown") === false;
    return {
      contents: isPlain
        ? { kind: "plaintext", value: hoverText(facts) }
        : { kind: "markdown", value: hoverMarkdown(facts) },
    };
  }

  /** It does not wait for the analysis, which may take seconds. */
  private contextAt({ place }: BufferReasons, { reason, writtenAt }: KnownLine): HoverFacts["context"] {
    const entry = reason.entries.find(hasText);
    const change = entry ? this.cache.contextOf(place, reason.commit).value : null;
    if (change === undefined) return null;
    if (!change || !entry) return { chapter: null, connections: [] };
    return { ...contextOfEntry(change, entry), symbols: symbolsAround(change, entry.file, writtenAt) };
  }

  private async lenses(uri: string, token: CancellationToken): Promise<CodeLens[]> {
    const isWanted = (): boolean =>
      this.showsLenses && !token.isCancellationRequested && Boolean(this.documents.get(uri));
    if (!isWanted()) return [];
    const stamp = this.cache.stampOf(uri);
    setLatest(this.lensStamps, uri, { asked: stamp, seen: stamp }, WATCHED_DOCUMENTS);
    const buffer = await this.reasonsOf(uri);
    if (!buffer) return [];
    const contexts = await this.cache.contextsOf(buffer, isWanted);
    // The person may have typed meanwhile.
    const latest = isWanted() && (await this.reasonsOf(uri));
    return latest ? lensesOf(uri, latest, contexts) : [];
  }

  /** Has lenses asked for again once the record has changed and then stood still, so not in the middle of a commit. */
  private watch(): void {
    let isDue = false;
    for (const [uri, stamps] of this.lensStamps) {
      const now = this.cache.stampOf(uri);
      if (now !== stamps.asked && now === stamps.seen) isDue = true;
      stamps.seen = now;
    }
    if (isDue) this.refreshLenses();
  }

  private refreshLenses(): void {
    this.lensStamps.clear();
    if (this.client.workspace?.codeLens?.refreshSupport)
      this.connection.sendRequest(CodeLensRefreshRequest.type).catch(() => {});
  }

  /** An editor that asks by itself would put a light bulb on each of the agent's lines. */
  private async actions({ textDocument: { uri }, range, context }: CodeActionParams): Promise<Command[]> {
    const argument = { uri, line: range.start.line };
    if (context.only || context.triggerKind === CodeActionTriggerKind.Automatic || !(await this.reasonAt(argument)))
      return [];
    return Object.entries(COMMANDS).map(([command, title]) => ({
      title: `ccr: ${title}`,
      command,
      arguments: [argument],
    }));
  }

  private async reasonAt({ uri, line }: BufferLine): Promise<EntryReason | null> {
    const entry = (await this.reasonsOf(uri))?.at(line)?.reason.entries.find(hasText);
    return entry ? reasonOfEntry(entry) : null;
  }

  private async relatedTo({ uri, line }: BufferLine): Promise<RelatedPlace[]> {
    const buffer = await this.reasonsOf(uri);
    return buffer ? relatedPlaces(this.cache, this.documents, buffer, line) : [];
  }

  private async execute(command: string, argument: unknown): Promise<void> {
    const { entry, reason, ...at } = parseArgument(argument);
    const buffer = await this.reasonsOf(at.uri);
    const [known, root] = [buffer?.at(at.line), buffer?.place.location.root];
    // The line may have moved while the person typed, so a correction goes by the entry that they were shown.
    if (command === "ccr.correctReason" && root && entry !== undefined && reason !== undefined)
      return this.commands.recordReason(root, { entry, reason });
    if (command === "ccr.openReport" && root && known) return this.commands.openReport(root, known.reason.commit);
    const current = await this.reasonAt(at);
    if (!root || !current) return this.commands.say("This line has no recorded reason.");
    if (command === "ccr.showRelated") return this.commands.goToOneOf(await this.relatedTo(at));
    if (command !== "ccr.correctReason") throw new CcrError("USAGE", `ccr has no command ${command}.`);
    return reason === undefined
      ? this.commands.askForReason(root, current)
      : this.commands.recordReason(root, { ...current, reason });
  }
}

export function serve(): void {
  // V8 would let each thread's heap grow to four times what is in use, and the server runs all day.
  setFlagsFromString("--heap-growing-percent=25");
  // Node waits for its threads at exit, with no limit. One may be stuck in git.
  process.on("exit", () => isAnyThreadBusy() && endBySignal("SIGTERM"));
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  documents.listen(connection);
  connection.onInitialize(({ capabilities, initializationOptions }) => {
    new ReasonServer(connection, documents, capabilities).configure(initializationOptions);
    return INITIALIZED;
  });
  connection.listen();
}
