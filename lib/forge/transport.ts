import { existsSync } from "node:fs";
import type { RequestOptions } from "node:https";
import { join, resolve } from "node:path";
import * as tls from "node:tls";
import { urlToHttpOptions } from "node:url";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import { gitQuery, type Repo } from "../git/run.js";
import { listFolder, readText } from "../support/files.js";

/** Where Linux distributions and macOS keep the authorities that git trusts by default. Node brings its own list. */
const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

export type TransportOptions = Pick<RequestOptions, "ca" | "rejectUnauthorized" | "agent" | "checkServerIdentity">;

/** Has a connection to `url` trust what git would trust for it, and use the proxy in HTTPS_PROXY as git would. */
export function transportLikeGit(repo: Repo, url: string): TransportOptions {
  if (!url.startsWith("https:")) return {};
  const { env } = process;
  const setting = (key: string, type: string): string | undefined =>
    gitQuery(repo, ["config", `--type=${type}`, "--get-urlmatch", key, url])?.trim();
  const file = env.GIT_SSL_CAINFO || setting("http.sslCAInfo", "path");
  const folder = env.GIT_SSL_CAPATH || setting("http.sslCAPath", "path");
  const paths = [
    ...(file ? [file] : [env.SSL_CERT_FILE ?? SYSTEM_BUNDLES.find(existsSync) ?? []].flat()),
    ...(folder
      ? listFolder(folder)
          .filter((name) => /\.(\d+|pem|crt)$/.test(name))
          .map((name) => join(folder, name))
      : []),
    ...(env.NODE_EXTRA_CA_CERTS ? [env.NODE_EXTRA_CA_CERTS] : []),
  ];
  const ca = [
    ...(file ? [] : tls.rootCertificates),
    ...paths.flatMap((path) => readText(resolve(repo.root, path)) ?? []),
  ];
  // An empty http.proxy turns the proxy off for this host.
  const proxy = setting("http.proxy", "path") === "" ? "" : getProxyForUrl(new URL(url));
  return {
    ca,
    agent: /^https?:/.test(proxy) && URL.canParse(proxy) && new HttpsProxyAgent(proxy, { ca }),
    // For a host that is an IP address, the proxy's agent would have the certificate checked against "localhost".
    checkServerIdentity: (_, certificate) =>
      tls.checkServerIdentity(urlToHttpOptions(new URL(url)).hostname ?? "", certificate),
    rejectUnauthorized: env.GIT_SSL_NO_VERIFY === undefined && setting("http.sslVerify", "bool") !== "false",
  };
}
