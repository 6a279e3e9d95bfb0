import { spawnSync } from "node:child_process";
import { CcrError } from "../support/errors.js";

export interface ForgeToken {
  value: string;
  /** Where it came from, for messages. */
  source: string;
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
  // fetch would quote such a value in its error.
  if (!/^[\x21-\x7e]+$/.test(value))
    throw new CcrError("NO_TOKEN", `${source} holds a space or another character that no token has. Copy it again.`);
  return { value, source };
}

export function giteaToken(isForgejo: boolean): ForgeToken | null {
  const [first, second] = isForgejo ? ["FORGEJO_TOKEN", "GITEA_TOKEN"] : ["GITEA_TOKEN", "FORGEJO_TOKEN"];
  return parseToken(process.env[first], first) ?? parseToken(process.env[second], second);
}

export function githubToken(host: string): ForgeToken | null {
  const fromEnv = parseToken(process.env.GITHUB_TOKEN, "GITHUB_TOKEN");
  if (fromEnv) return fromEnv;
  const options = { encoding: "utf8", timeout: GH_DEADLINE_MS, windowsHide: true } as const;
  const { status, stdout } = spawnSync("gh", ["auth", "token", `--hostname=${host}`], options);
  return status === 0 ? parseToken(stdout, "gh auth token") : null;
}

/** Removes the forges' tokens from the environment, to hide them from child processes. Returns the undo function. */
export function hideTokens(): () => void {
  const hidden = Object.entries(process.env).filter(([name]) => TOKEN_VARIABLES.includes(name));
  for (const [name] of hidden) delete process.env[name];
  return () => void Object.assign(process.env, Object.fromEntries(hidden));
}
