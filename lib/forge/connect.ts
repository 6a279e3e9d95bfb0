import { spawnSync } from "node:child_process";
import * as z from "zod/mini";
import { CcrError, type Warn } from "../support/errors.js";
import { parseJson } from "../support/schema.js";
import {
  forgeAddress,
  GITHUB_HOST,
  parseRemoteUrl,
  type ForgeKind,
  type ForgeSettings,
  type RemoteAddress,
} from "./address.js";
import { hasStatus, hostOf, type ApiAccess } from "./errors.js";
import type { Forge } from "./forge.js";
import { Gitea } from "./gitea.js";
import { GitHub, GITHUB_HEADERS } from "./github.js";
import { ForgeApi } from "./http.js";
import { giteaToken, githubToken } from "./token.js";
import type { TransportOptions } from "./transport.js";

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

const GITEA_TOKEN_ADVICE = "set GITEA_TOKEN or FORGEJO_TOKEN";
const GITEA_HEADERS = { accept: "application/json" };

/** Asks without a token, since the host may be anything. Forgejo's versions read like 11.0.1+gitea-1.22.0. */
async function detectFlavour(access: ApiAccess, warn: Warn): Promise<"gitea" | "forgejo"> {
  try {
    const { text } = await new ForgeApi(access, GITEA_HEADERS, warn).send({
      path: "/version",
      action: "tell its version",
    });
    const version = VersionReply.safeParse(parseJson(text)).data?.version;
    if (version !== undefined) return version.includes("+gitea") ? "forgejo" : "gitea";
  } catch (error) {
    // A forge can be set to answer nothing without a login, but so can any other server.
    if (!hasStatus(error, 400, 401, 403, 404, 405, 410)) throw error;
  }
  throw new CcrError(
    "FORGE_FAILED",
    `${hostOf(access)} is not github.com, and ${access.api}/version does not answer as Gitea or Forgejo does, so it gets no token. If it is one of them, say so with git config ccr.forge.type gitea (or forgejo). For GitHub Enterprise, set ccr.forge.api too.`,
  );
}

/** Which forge a remote is on. It sends no token, and asks the host only if its name and the settings do not tell. */
export async function forgeKindOf(
  address: RemoteAddress,
  settings: ForgeSettings,
  warn: Warn,
  transportFor: (url: string) => TransportOptions,
): Promise<ForgeKind> {
  if (address.host === GITHUB_HOST || address.host.endsWith(".ghe.com")) return "github";
  if (settings.type !== "auto") return settings.type;
  const { api } = forgeAddress(address, settings);
  return detectFlavour({ api, transport: transportFor(api), token: null, tokenAdvice: GITEA_TOKEN_ADVICE }, warn);
}

/** Returns a client for the remote's forge, with the user's token for it if there is one. */
export async function connectForge(
  address: RemoteAddress,
  settings: ForgeSettings,
  warn: Warn,
  transportFor: (url: string) => TransportOptions = () => ({}),
): Promise<Forge> {
  const { type, api } = forgeAddress(address, settings);
  const transport = transportFor(api);
  if (type === "github") {
    const variable =
      address.host === GITHUB_HOST || address.host.endsWith(".ghe.com") ? "GITHUB_TOKEN" : "GH_ENTERPRISE_TOKEN";
    const access = {
      api,
      transport,
      token: githubToken(address.host),
      tokenAdvice: `set ${variable}, or run gh auth login`,
    };
    return new GitHub(new ForgeApi(access, GITHUB_HEADERS, warn), address);
  }
  const anonymous = { api, transport, token: null, tokenAdvice: GITEA_TOKEN_ADVICE };
  const isNamed = settings.api !== "";
  const flavour = type !== "auto" ? type : await detectFlavour(anonymous, warn);
  const token = giteaToken(api, flavour === "forgejo", isNamed, warn);
  return new Gitea(new ForgeApi({ ...anonymous, token }, GITEA_HEADERS, warn), address);
}
