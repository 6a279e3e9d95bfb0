import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { userStatePath } from "../state/layout.js";
import { CcrError, type Warn } from "../support/errors.js";
import { makePrivateFolder, readText, writeIfMissing } from "../support/files.js";
import { GITHUB_HOST } from "./address.js";

export interface ForgeToken {
  value: string;
  /** Where it came from, for messages. */
  source: string;
  /** Called when the forge has done a request that carried it. */
  onAccepted?: () => void;
}

/** The tokens that ccr or gh reads from the environment. */
const TOKEN_VARIABLES = [
  "GITEA_TOKEN",
  "FORGEJO_TOKEN",
  "GITHUB_TOKEN",
  "GH_TOKEN",
  "GH_ENTERPRISE_TOKEN",
  "GITHUB_ENTERPRISE_TOKEN",
];

const GH_DEADLINE_MS = 10_000;

function parseToken(text: string | undefined, source: string): ForgeToken | null {
  const value = text?.trim();
  if (!value) return null;
  // Such a value cannot be sent in a header.
  if (!/^[\x21-\x7e]+$/.test(value))
    throw new CcrError("NO_TOKEN", `${source} holds a space or another character that no token has. Copy it again.`);
  return { value, source };
}

function firstToken(...variables: string[]): ForgeToken | null {
  for (const name of variables) {
    const token = parseToken(process.env[name], name);
    if (token) return token;
  }
  return null;
}

/** The hosts of the server whose CI job this is. Gitea and Forgejo set GitHub's variables too. */
function ciHosts(): string[] {
  const urls = [process.env.GITHUB_SERVER_URL ?? "", process.env.GITHUB_API_URL ?? ""];
  return urls.filter((url) => URL.canParse(url)).map((url) => new URL(url).hostname);
}

/** As for gh, `GITHUB_TOKEN` is for GitHub's own hosts. In a CI job it is for that job's server instead. */
export function githubToken(host: string): ForgeToken | null {
  const isCloud = host === GITHUB_HOST || host.endsWith(".ghe.com");
  const isJobsOwn = ciHosts().length > 0 ? ciHosts().includes(host) : isCloud;
  const fromEnv = firstToken(
    ...(isCloud ? [] : ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]),
    ...(isJobsOwn ? ["GITHUB_TOKEN"] : []),
    ...(isJobsOwn || isCloud ? ["GH_TOKEN"] : []),
  );
  if (fromEnv) return fromEnv;
  // gh would hand back the variables that were just passed over.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !TOKEN_VARIABLES.includes(name)));
  const options = { env, encoding: "utf8", timeout: GH_DEADLINE_MS, windowsHide: true } as const;
  const { status, stdout } = spawnSync("gh", ["auth", "token", `--hostname=${host}`], options);
  return status === 0 ? parseToken(stdout, "gh auth token") : null;
}

/** Holds the name of the host that first accepted a token. */
function hostFileOf({ value }: ForgeToken): string {
  return join(userStatePath("token-hosts/"), createHash("sha256").update(value).digest("hex").slice(0, 16));
}

/**
 * A Gitea token does not say which host it is for. So it stays with the first host that accepts it, and does not cross a
 * network unencrypted. Neither rule applies where the user has named the API, or in that server's own CI job.
 */
export function giteaToken(api: string, isForgejo: boolean, isNamed: boolean, warn: Warn): ForgeToken | null {
  const token = firstToken(...(isForgejo ? ["FORGEJO_TOKEN", "GITEA_TOKEN"] : ["GITEA_TOKEN", "FORGEJO_TOKEN"]));
  const { hostname, protocol } = new URL(api);
  if (!token || isNamed || ciHosts().includes(hostname)) return token;
  const owner = readText(hostFileOf(token)) ?? hostname;
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
  if (owner === hostname && (protocol === "https:" || isLoopback))
    return { ...token, onAccepted: () => rememberHost(token, hostname) };
  const cause = owner === hostname ? "the connection is not encrypted" : `it is the token for ${owner}`;
  warn(`${token.source} is not sent to ${hostname}, since ${cause}. If it should be: git config ccr.forge.api ${api}`);
  return null;
}

function rememberHost(token: ForgeToken, host: string): void {
  try {
    makePrivateFolder(dirname(hostFileOf(token)));
    writeIfMissing(hostFileOf(token), host);
  } catch {
    // In a sandbox the user's state is read-only. The next run outside it remembers the host.
  }
}

/** Removes the forges' tokens from the environment, to hide them from child processes. Returns the undo function. */
export function hideTokens(): () => void {
  const hidden = Object.entries(process.env).filter(([name]) => TOKEN_VARIABLES.includes(name));
  for (const [name] of hidden) delete process.env[name];
  return () => void Object.assign(process.env, Object.fromEntries(hidden));
}
