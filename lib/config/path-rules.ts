import micromatch from "micromatch";
import { MANIFEST, REPORTS } from "../state/layout.js";

/** Each takes paths from the project's root, with forward slashes. */
export interface PathRules {
  /** Named in views, but with no entry and no content anywhere. */
  isSensitive: (path: string) => boolean;
  /** Not part of any change. */
  isLeftOut: (path: string) => boolean;
  /** Makes later questions about these paths quick. It changes no answer. */
  preload: (paths: readonly string[]) => void;
}

/** The files that a git filter encrypts. */
export interface EncryptedFiles {
  has: (path: string) => boolean;
  preload: PathRules["preload"];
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

const OWN_FILES = [`/${MANIFEST}*`, `/${REPORTS}/`];

/** Compiling one expression takes less time than compiling many. */
function anyOf(globs: readonly string[]): RegExp | null {
  const sources = globs.map((glob) => micromatch.makeRe(glob, { dot: true, nonegate: true }).source);
  return sources.length > 0 ? new RegExp(sources.join("|"), "i") : null;
}

/** A glob holds at any depth and in any letter case, and a folder's name covers what is in it. A leading / anchors it. */
export function globMatcher(written: readonly string[]): (path: string) => boolean {
  // An accent can be written in two ways, and macOS and its keyboards do not agree on one.
  const globs = written
    .map((glob) => glob.normalize().trim().replaceAll("\\", "/").replace(/^\.\//, "/").replace(/\/$/, ""))
    .filter((glob) => glob !== "");
  // Most globs can only match one name in a path, which is far quicker to test than the path.
  const isName = (glob: string): boolean => !/[/!|]|\*\*/.test(glob);
  const names = anyOf(globs.filter(isName));
  const paths = anyOf(
    globs.filter((glob) => !isName(glob)).map((glob) => (glob.startsWith("/") ? glob.slice(1) : `**/${glob}`)),
  );
  // Files share their folders, and a hook asks about each file several times.
  const answers = new Map<string, boolean>();
  const matchesItself = (path: string): boolean => {
    const answer =
      answers.get(path) ?? Boolean(names?.test(path.slice(path.lastIndexOf("/") + 1)) || paths?.test(path));
    answers.set(path, answer);
    return answer;
  };
  return (asked) => {
    // A glob's wildcards stop at a line break, which a file name may hold.
    const path = asked.normalize().replace(/[\n\r\u2028\u2029]/g, " ");
    for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1))
      if (matchesItself(path.slice(0, end))) return true;
    return matchesItself(path);
  };
}

export function pathRules(
  sensitive: readonly string[] = [],
  exempt: readonly string[] = [],
  encrypted?: EncryptedFiles,
): PathRules {
  const isListed = globMatcher([...SENSITIVE, ...sensitive]);
  const isExempt = globMatcher(exempt);
  return {
    isSensitive: (path) => (isListed(path) || Boolean(encrypted?.has(path))) && !isExempt(path),
    preload: (paths) => encrypted?.preload(paths),
    isLeftOut: (path) =>
      /(^|\/)(node_modules|\.git)(\/|$)/.test(path) || OWN_FILES.some((own) => `/${path}`.includes(own)),
  };
}
