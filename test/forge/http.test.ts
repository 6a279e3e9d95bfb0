import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { createServer } from "node:https";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseRemoteUrl } from "../../lib/forge/address.js";
import { connectForge, remoteAddress } from "../../lib/forge/connect.js";
import { transportLikeGit } from "../../lib/forge/transport.js";
import { giteaToken, githubToken } from "../../lib/forge/token.js";
import { freePort } from "../support/gitea.js";
import { Sandbox } from "../support/sandbox.js";
import { serve } from "../support/serve.js";

const GITEA = "the-token-for-gitea-0123";
const COMMENT = { id: 1, body: "Hello", html_url: "" };
const tools = Sandbox.create();

/** The whole environment, so that no token or gh of the person who runs the tests is in reach. */
function setEnvironment(variables) {
  process.env = { PATH: tools.root, HOME: tools.env.HOME, XDG_STATE_HOME: tools.path("state"), ...variables };
}

/** A forge whose replies are `answer`'s, but for its version. */
async function forgeThat(answer, { version = { body: { version: "1.25.5" } }, settings = () => ({}), path = "" } = {}) {
  const server = await serve((request) =>
    request.path.endsWith("/api/v1/version") ? (version.call?.(null, request) ?? version) : answer(request),
  );
  const warnings = [];
  const address = parseRemoteUrl(`${server.url}${path}/acme/shop.git`);
  const chosen = { type: "auto", api: "", ...settings(server.url) };
  const connect = () => connectForge(address, chosen, (warning) => warnings.push(warning));
  const sent = () => server.requests.map(({ headers }) => headers.authorization);
  return { ...server, warnings, connect, sent };
}

const faultOf = (promise) =>
  promise.then(
    () => assert.unreachable("It did not fail"),
    ({ message }) => message,
  );
const inTurn =
  (...replies) =>
  () =>
    replies.shift();

test.before.each(() => setEnvironment({ GITEA_TOKEN: GITEA, GITHUB_TOKEN: "the-token-for-github" }));
test.after(() => tools.dispose());

test("Gitea is found under a sub-path without a token, and then gets only its own", async () => {
  const { connect, requests, sent } = await forgeThat(() => ({ body: [] }), { path: "/tools/forge" });
  await (await connect()).comments(1);
  assert.equal(
    requests.map(({ path }) => path),
    ["/tools/forge/api/v1/version", "/tools/forge/api/v1/repos/acme/shop/issues/1/comments"],
  );
  assert.equal(sent(), [undefined, `token ${GITEA}`]);

  setEnvironment({ GITHUB_TOKEN: "the-token-for-github" });
  await (await connect()).comments(1);
  assert.equal(sent().slice(2), [undefined, undefined]);
});

test("Forgejo prefers its own token, and a host that wants a login for everything gets it once its type is set", async () => {
  setEnvironment({ GITEA_TOKEN: GITEA, FORGEJO_TOKEN: " forgejo\r\n" });
  const version = ({ headers }) =>
    headers.authorization ? { body: { version: "11.0.1+gitea-1.22.0" } } : { status: 403 };
  const unknown = await forgeThat(() => ({ body: [] }), { version });
  assert.match(await faultOf(unknown.connect()), /gets no token.*ccr\.forge\.type/);
  assert.equal(unknown.sent(), [undefined]);
  const { connect, sent } = await forgeThat(() => ({ body: [] }), { version, settings: () => ({ type: "forgejo" }) });
  await (await connect()).comments(1);
  assert.is(sent().at(-1), "token forgejo");
});

test("a host that is no forge gets no token, and the message names the settings", async () => {
  for (const version of [{ status: 404 }, { body: "<html>Welcome</html>" }]) {
    const { connect, sent } = await forgeThat(() => ({}), { version });
    assert.match(await faultOf(connect()), /does not answer as Gitea or Forgejo does.*ccr\.forge\.type/);
    assert.equal(sent(), [undefined]);
  }
});

test("GitHub Enterprise gets its own token, its CI job's, or gh's for that host, and never another", async () => {
  const settings = (url) => ({ type: "github", api: `${url}/api/v3` });
  const { connect, sent } = await forgeThat(() => ({ body: [] }), { settings });
  for (const variables of [
    { GITHUB_TOKEN: "public", GH_TOKEN: "public", GH_ENTERPRISE_TOKEN: "enterprise" },
    { GITHUB_TOKEN: "job", GITHUB_SERVER_URL: "http://127.0.0.1" },
    { GITHUB_TOKEN: "public", GH_TOKEN: "public", GITEA_TOKEN: GITEA },
  ]) {
    setEnvironment(variables);
    await (await connect()).comments(1);
  }
  tools.write({ gh: '#!/bin/sh\necho "$1,$2,$3"\n' });
  chmodSync(tools.path("gh"), 0o755);
  await (await connect()).comments(1);
  assert.equal(sent(), ["token enterprise", "token job", undefined, "token auth,token,--hostname=127.0.0.1"]);
});

test("a Gitea token stays with the host that accepted it, and off plain HTTP, unless the API is named", async () => {
  const warnings = [];
  const tokenFor = (api, isNamed = false) => giteaToken(api, false, isNamed, (text) => warnings.push(text))?.value;
  setEnvironment({ GITEA_TOKEN: "not-used-yet" });
  assert.equal([tokenFor("https://git.example"), tokenFor("http://git.example")], ["not-used-yet", undefined]);
  await (await (await forgeThat(() => ({ body: [] }))).connect()).comments(1);
  assert.equal([tokenFor("https://git.example"), tokenFor("http://git.example", true)], [undefined, "not-used-yet"]);
  assert.match(warnings.join("\n"), /not encrypted[^]*it is the token for 127\.0\.0\.1/);
  setEnvironment({ GITHUB_TOKEN: "job", GITHUB_SERVER_URL: "https://git.example", PATH: "" });
  assert.is(githubToken("github.com"), null);
});

test("a company's authority is trusted where git trusts it, a broken read is tried again, and its proxy is used", async () => {
  const repo = tools.at("../company");
  repo.sh(
    "git init -q; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=forge -addext subjectAltName=IP:127.0.0.1 -keyout key -out ca.pem",
  );
  let reads = 0;
  const server = createServer({ key: repo.read("key"), cert: repo.read("ca.pem") }, (request, reply) =>
    ++reads === 1 ? request.socket.destroy() : reply.end("[]"),
  );
  const tunnels = [];
  const proxy = createHttpServer().on("connect", ({ url }, socket) => {
    tunnels.push(url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    server.emit("connection", socket);
  });
  for (const one of [server, proxy]) await once(one.listen(0, "127.0.0.1"), "listening");
  try {
    setEnvironment({ PATH: repo.env.PATH, GIT_CONFIG_NOSYSTEM: "1" });
    const site = `https://127.0.0.1:${server.address().port}`;
    const transportFor = (url) => transportLikeGit({ root: repo.root }, url);
    const read = async () =>
      (
        await connectForge(parseRemoteUrl(`${site}/acme/shop`), { type: "gitea", api: "" }, () => {}, transportFor)
      ).comments(1);
    assert.match(await faultOf(read()), "git config http.sslCAInfo");
    repo.git("config", `http.${site}.sslCAInfo`, repo.path("ca.pem"));
    assert.equal([await read(), reads], [[], 2]);

    process.env.HTTPS_PROXY = `http://127.0.0.1:${proxy.address().port}`;
    assert.equal([await read(), tunnels], [[], [new URL(site).host]]);
    process.env.NO_PROXY = "127.0.0.1";
    assert.equal([await read(), tunnels.length], [[], 1]);
    delete process.env.NO_PROXY;
    proxy.close();
    assert.match(await faultOf(read()), "Check the proxy in HTTPS_PROXY");
    repo.git("config", `http.${site}.proxy`, "");
    assert.equal(await read(), []);
  } finally {
    proxy.close();
    server.close();
  }
});

test("an ssh alias stands for its host, but a real name stays what it is", () => {
  const hostOf = (name, real) => {
    tools.write({ ssh: `#!/bin/sh\necho "user git"; echo "hostname ${real}"\n` });
    chmodSync(tools.path("ssh"), 0o755);
    return remoteAddress(`git@${name}:acme/shop.git`).host;
  };
  assert.is(hostOf("work", "git.example"), "git.example");
  assert.is(hostOf("github.com-work", "ssh.github.com"), "github.com");
  assert.is(hostOf("git.example", "bastion.example"), "git.example");
});

test("a redirect is followed on the same origin, as the same request, and to no other", async () => {
  const other = await serve(() => ({ body: COMMENT }));
  const moved = (location) => ({ status: 301, headers: { location } });
  const { connect, requests } = await forgeThat(inTurn(moved("/renamed"), { body: COMMENT }, moved(other.url)));
  const forge = await connect();
  await forge.addComment(1, "Hello");
  assert.equal(
    [requests[2].method, requests[2].path, `${requests[2].bytes}`],
    ["POST", "/renamed", '{"body":"Hello"}'],
  );
  assert.match(await faultOf(forge.addComment(1, "Hello")), /redirects to .* where ccr does not follow/);
  assert.equal(other.requests, []);
});

test("a short rate limit is waited out, and a long one is told", async () => {
  const limit = (seconds) => ({ status: 429, headers: { "retry-after": seconds } });
  const { connect, warnings } = await forgeThat(inTurn(limit("0"), { body: COMMENT }, limit("1800")));
  const forge = await connect();
  assert.is((await forge.addComment(1, "Hello")).id, 1);
  assert.match(warnings[0], "is limiting requests, so ccr waits");
  assert.match(await faultOf(forge.comments(1)), "Try again in 30 min.");
});

test("a server's error is tried again for a read, but not for a write, which may have happened", async () => {
  const { connect, requests } = await forgeThat(inTurn({ status: 502 }, { body: [COMMENT] }, { status: 502 }));
  const forge = await connect();
  assert.is((await forge.comments(1)).length, 1);
  assert.match(await faultOf(forge.addComment(1, "Hello")), "could not post a comment (502). It may be down");
  assert.is(requests.filter(({ method }) => method === "POST").length, 1);
});

test("a forge that is down, a reply that is not the API's and a mangled token each say so", async () => {
  const address = parseRemoteUrl(`http://127.0.0.1:${await freePort()}/acme/shop`);
  const down = connectForge(address, { type: "auto", api: "" }, () => {});
  assert.match(await faultOf(down), /^Cannot reach 127\.0\.0\.1:\d+: it refused the connection\. Check that/);

  const { connect } = await forgeThat(inTurn({ body: "<html>Sign in</html>" }, { body: { number: 1 } }));
  const forge = await connect();
  assert.match(await faultOf(forge.pull(1)), "it is not JSON");
  assert.match(await faultOf(forge.pull(1)), '"title" must be a string');
  setEnvironment({ GITEA_TOKEN: "two\nlines" });
  assert.match(await faultOf(connect()), /^GITEA_TOKEN holds a space/);
});

test("the token is in no message and in nothing that is posted", async () => {
  const { connect, requests } = await forgeThat(() => ({ status: 403, body: { message: `${GITEA} has no scope` } }));
  const message = await faultOf((await connect()).addComment(1, `It prints ${GITEA}`));
  assert.match(message, /^The token from GITEA_TOKEN may not post a comment .*\[redacted\] has no scope/);
  assert.is(`${requests[1].bytes}`, '{"body":"It prints [redacted]"}');
});

test("a list is paged by its total, one that comes whole is read once, and one with no end is refused", async () => {
  const page = (length, total) => ({ body: Array(length).fill(COMMENT), headers: { "x-total-count": total } });
  const { connect } = await forgeThat(inTurn(page(50, 70), page(20, 70), page(70, 70)));
  const forge = await connect();
  assert.equal([(await forge.comments(1)).length, (await forge.comments(1)).length], [70, 70]);
  const endless = await forgeThat(() => ({ body: [], headers: { link: '</>; rel="next"' } }));
  assert.match(await faultOf((await endless.connect()).comments(1)), "more than 100 pages");
});

test.run();
