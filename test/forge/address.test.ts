// Pure: nothing here opens a connection, which is why it may name real hosts.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { normalizeArguments } from "../../cli/program.js";
import { parsePullName } from "../../lib/forge/pull/name.js";
import { forgeAddress, parseRemoteUrl, siblingUrl } from "../../lib/forge/address.js";
import { rateLimitWait } from "../../lib/forge/errors.js";
import { mergeConfig } from "../../lib/config/config.js";

const addressOf = (url, settings = {}) => forgeAddress(parseRemoteUrl(url), { type: "auto", api: "", ...settings });

test("github.com is GitHub, however the remote is written", () => {
  for (const url of [
    "https://github.com/acme/shop",
    "https://GitHub.com/acme/shop.git/",
    "https://user:password@www.github.com/acme/shop.git",
    "git@github.com:acme/shop.git",
    "ssh://git@ssh.github.com:443/acme/shop.git",
    "git://github.com/acme/shop.git",
  ]) {
    assert.equal(addressOf(url), { type: "github", api: "https://api.github.com" }, url);
    assert.is(parseRemoteUrl(url).slug, "acme/shop", url);
  }
});

test("any other host is asked whether it is Gitea, under its sub-path and without the URL's password", () => {
  for (const [url, api] of [
    ["https://git.example/acme/shop.git", "https://git.example/api/v1"],
    ["http://me:password@git.example:3000/tools/forge/acme/shop.git", "http://git.example:3000/tools/forge/api/v1"],
    ["ssh://git@git.example:2222/acme/shop.git", "https://git.example/api/v1"],
    ["git.example:acme/shop", "https://git.example/api/v1"],
    ["https://github.com.example/acme/shop", "https://github.com.example/api/v1"],
    ["https://github.com@git.example/acme/shop", "https://git.example/api/v1"],
  ])
    assert.equal(addressOf(url), { type: "auto", api }, url);
});

test("a folder is not on a forge", () => {
  for (const url of [
    "/srv/acme/shop.git",
    "../shop",
    "C:\\work\\acme\\shop",
    "C:/acme/shop",
    "file:///acme/shop",
    "https://git.example/shop",
  ])
    assert.is(parseRemoteUrl(url), null, url);
});

test("settings choose the API, but only on the remote's own host", () => {
  const remote = "git@git.example:acme/shop.git";
  const gitea = { type: "forgejo", api: "http://git.example:3000/forge/api/v1" };
  assert.equal(addressOf(remote, gitea), gitea);
  assert.equal(addressOf(remote, { ...gitea, api: "http://git.example:3000/forge/" }), gitea);
  for (const api of ["https://git.example/api/v3", "https://api.git.example"])
    assert.equal(addressOf(remote, { type: "github", api }), { type: "github", api });

  assert.throws(() => addressOf(remote, { api: "https://other.example/api/v1" }), /only to the remote's own host/);
  assert.throws(() => addressOf(remote, { type: "github", api: "https://api.github.com" }), /own host/);
  assert.throws(() => addressOf(remote, { type: "github" }), /only once you name its API/);
  assert.is(addressOf("https://github.com/acme/shop", gitea).api, "https://api.github.com");
});

test("a repository cannot say where a token goes", () => {
  const warnings = [];
  const values = Object.entries({ type: "github", api: "https://git.example", remote: "theirs", maxChangedLines: 9 });
  const source = {
    name: "reviewer.json",
    trusted: false,
    values: values.map(([key, value]) => [`forge.${key}`, value]),
  };
  const { forge } = mergeConfig([source], (warning) => warnings.push(warning));
  assert.equal([forge, warnings.length], [{ type: "auto", api: "", remote: "", maxChangedLines: 9 }, 3]);
});

test("a fork is reached as the remote is", () => {
  assert.is(siblingUrl("git@git.example:acme/shop.git", "ann/store"), "git@git.example:ann/store.git");
  assert.is(siblingUrl("https://git.example/forge/acme/shop/", "ann/store"), "https://git.example/forge/ann/store.git");
});

test("the names of a pull request", () => {
  for (const name of ["#12", " #12 ", "PR #12", "pr#12", "PR 12", "pull request #12"])
    assert.equal(parsePullName(name), { number: 12 }, name);
  assert.equal(parsePullName("PR"), { number: null });
  assert.equal(parsePullName("https://git.example/acme/shop/pulls/12/files#top"), {
    number: 12,
    repositoryUrl: "https://git.example/acme/shop",
  });
  for (const name of ["12", "pr12", "pr/12", "#12a", "#", "main"]) assert.is(parsePullName(name), null, name);
});

test("PR and its number may be two arguments", () => {
  assert.equal(normalizeArguments(["report", "--open", "PR", "#12", "--json"]), [
    "report",
    "--open",
    "PR #12",
    "--json",
  ]);
  for (const args of [
    ["show", "PR", "--json"],
    ["log", "pr", "12"],
  ])
    assert.equal(normalizeArguments(args), args);
});

test("how long a rate limit asks to wait", () => {
  const now = Date.parse("2026-01-01T00:00:00Z");
  const wait = (status, headers, text = "") => rateLimitWait({ status, headers: new Headers(headers), text }, now);
  const reset = { "x-ratelimit-reset": `${now / 1000 + 90}` };
  assert.is(wait(429, { "retry-after": "7" }), 7000);
  assert.is(wait(429, { "retry-after": "Thu, 01 Jan 2026 00:00:05 GMT" }), 5000);
  assert.is(wait(403, { ...reset, "x-ratelimit-remaining": "0" }), 90_000);
  assert.is(wait(403, {}, "You have exceeded a secondary rate limit"), 60_000);
  assert.is(wait(403, { ...reset, "x-ratelimit-remaining": "41" }, "Forbidden"), null);
  assert.is(wait(500, { "retry-after": "7" }), null);
});

test.run();
