declare module "proxy-from-env" {
  /** The proxy that the environment names for `url`, or "" for none. */
  export function getProxyForUrl(url: URL): string;
}
