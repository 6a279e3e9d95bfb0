import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import * as tls from "node:tls";
import { gitQuery, type Repo } from "../git/run.js";
import { listFolder, readText } from "../support/files.js";

/** Where Linux distributions and macOS keep the authorities that git trusts by default. Node brings its own list. */
const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

export type TlsOptions = Pick<tls.ConnectionOptions, "ca" | "rejectUnauthorized">;

/** Has a connection to `url` trust what git would trust for it. */
export function tlsOptionsLikeGit(repo: Repo, url: string): TlsOptions {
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
  return {
    ca: [...(file ? [] : tls.rootCertificates), ...paths.flatMap((path) => readText(resolve(repo.root, path)) ?? [])],
    rejectUnauthorized: env.GIT_SSL_NO_VERIFY === undefined && setting("http.sslVerify", "bool") !== "false",
  };
}
