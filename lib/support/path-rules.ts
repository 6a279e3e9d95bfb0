import micromatch from "micromatch";
import { MANIFEST, REPORTS } from "./paths.js";

/** Both take a path from the project's root, with forward slashes. */
export interface PathRules {
  /** Named in views, but with no entry and no content anywhere. */
  isSensitive: (path: string) => boolean;
  /** Not part of any change. */
  isLeftOut: (path: string) => boolean;
}

const SENSITIVE = [
  ".env*",
  "*.env",
  "appsettings.*.json",
  "{secrets,.secrets,.ssh,.gnupg}/**",
  "{secret,secrets}.{json,yml,yaml,toml}",
  "*.{key,pem,p8,p12,pfx,ppk,jks,keystore,kdbx,tfvars,tfvars.json,tfstate,tfstate.backup}",
  "id_{rsa,dsa,ecdsa,ed25519}*",
  "{.npmrc,.pypirc,.netrc,_netrc,.pgpass,.htpasswd,.git-credentials,.dockercfg,.vault-token,.dev.vars,kubeconfig}",
  "{credentials,.credentials,client_secret*,service-account*,service_account*}.json",
  "{.aws/credentials,.docker/config.json,.kube/config}",
];

/** A glob holds at any depth and in any letter case, and a folder's name covers what is in it. A leading / anchors it. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs
    .map((glob) => glob.trim().replaceAll("\\", "/").replace(/^\.\//, "/").replace(/\/$/, ""))
    .filter((glob) => glob !== "")
    .map((glob) => (glob.startsWith("/") ? glob.slice(1) : `**/${glob}`))
    .map((glob) => micromatch.makeRe(glob, { dot: true, nocase: true, nonegate: true }));
  return (path) => {
    // A glob's wildcards stop at a line break, which a file name may hold.
    const parts = path.replace(/[\n\r\u2028\u2029]/g, " ").split("/");
    return parts.some((_, depth) => patterns.some((pattern) => pattern.test(parts.slice(0, depth + 1).join("/"))));
  };
}

export function pathRules(sensitive: readonly string[] = [], exempt: readonly string[] = []): PathRules {
  const isListed = globMatcher([...SENSITIVE, ...sensitive]);
  const isExempt = globMatcher(exempt);
  return {
    isSensitive: (path) => isListed(path) && !isExempt(path),
    isLeftOut: (path) =>
      /(^|\/)(node_modules|\.git)(\/|$)/.test(path) ||
      [`/${MANIFEST}`, `/${REPORTS}/`].some((own) => `/${path}`.includes(own)),
  };
}
