import { spawnSync } from "node:child_process";
import * as z from "zod/mini";
import { CcrError, type Warn } from "../support/errors.js";
import { parseJson } from "../support/schema.js";
import { forgeAddress, GITHUB_HOST, parseRemoteUrl, type ForgeSettings, type RemoteAddress } from "./address.js";
import { hasStatus, hostOf } from "./errors.js";
import type { Forge } from "./forge.js";
import { Gitea } from "./gitea.js";
import { GitHub, GITHUB_HEADERS } from "./github.js";
import { ForgeApi } from "./http.js";
import { giteaToken, githubToken, type ForgeToken } from "./token.js";

const SSH_DEADLINE_MS = 5000;
const VersionReply = z.object({ version: z.string() });

/** An ssh remote may name an alias from ~/.ssh/config. `ssh -G` prints the real host, and connects to nothing. */
export function remoteAddress(remoteUrl: string): RemoteAddress | null {
  const address = parseRemoteUrl(remoteUrl);
  if (!address?.ssh || address.host === GITHUB_HOST) return address;
  const options = { encoding: "utf8", timeout: SSH_DEADLINE_MS, windowsHide: true } as const;
  const { status, stdout } = spawnSync("ssh", ["-G", "--", address.host], options);
  const host = status === 0 ? /^hostname (\S+)$/m.exec(stdout)?.[1] : undefined;
  // A name with a dot is kept, since it may be the real host, which ssh only reaches by a private address.
  const real = host === undefined ? null : parseRemoteUrl(`ssh://${host}/${address.slug}`);
  return real && (real.host === GITHUB_HOST || !address.host.includes(".")) ? real : address;
}

function giteaApi(api: string, token: ForgeToken | null, warn: Warn): ForgeApi {
  const access = { api, token, tokenAdvice: "set GITEA_TOKEN or FORGEJO_TOKEN" };
  return new ForgeApi(access, { accept: "application/json" }, warn);
}

/** Returns undefined for a host that is not Gitea or Forgejo. */
async function versionOf(api: string, token: ForgeToken | null, warn: Warn): Promise<string | undefined> {
  try {
    const { text } = await giteaApi(api, token, warn).send({ path: "/version", action: "tell its version" });
    return VersionReply.safeParse(parseJson(text)).data?.version;
  } catch (error) {
    if (hasStatus(error, 400, 404, 405, 410)) return undefined;
    // A forge can be set to answer nothing at all without a login.
    const login = token === null && hasStatus(error, 401, 403) ? giteaToken(false) : null;
    if (login) return versionOf(api, login, warn);
    throw error;
  }
}

/** Asks without a token first, since the host may be anything. Forgejo's versions read like 11.0.1+gitea-1.22.0. */
async function detectFlavour(api: string, warn: Warn): Promise<"gitea" | "forgejo"> {
  const version = await versionOf(api, null, warn);
  if (version !== undefined) return version.includes("+gitea") ? "forgejo" : "gitea";
  throw new CcrError(
    "FORGE_FAILED",
    `${hostOf({ api })} is not github.com, and ${api}/version does not answer as Gitea or Forgejo does. If it is one of them, or GitHub Enterprise, say so with git config ccr.forge.type and ccr.forge.api.`,
  );
}

/** Returns a client for the remote's forge, with the user's token for it if there is one. */
export async function connectForge(address: RemoteAddress, settings: ForgeSettings, warn: Warn): Promise<Forge> {
  const { type, api } = forgeAddress(address, settings);
  if (type === "github") {
    const access = { api, token: githubToken(address.host), tokenAdvice: "set GITHUB_TOKEN, or run gh auth login" };
    return new GitHub(new ForgeApi(access, GITHUB_HEADERS, warn), address);
  }
  const flavour = type === "auto" ? await detectFlavour(api, warn) : type;
  return new Gitea(giteaApi(api, giteaToken(flavour === "forgejo"), warn), address);
}
