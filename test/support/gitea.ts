import { spawn } from "node:child_process";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { until } from "./sandbox.js";

function freePort() {
  return new Promise((resolve) => {
    const server = createServer().listen(0, "127.0.0.1", () => {
      const { port } = server.address();
      server.close(() => resolve(port));
    });
  });
}

/** Runs `body` with a throwaway Gitea on loopback, which has the one account `author`. */
export async function withGitea(sandbox, binary, body) {
  const home = sandbox.at("../gitea", { USER: userInfo().username });
  const url = `http://127.0.0.1:${await freePort()}`;
  const settings = {
    "": { RUN_USER: userInfo().username, I_AM_BEING_UNSAFE_RUNNING_AS_ROOT: true },
    server: {
      HTTP_ADDR: "127.0.0.1",
      HTTP_PORT: new URL(url).port,
      ROOT_URL: url,
      OFFLINE_MODE: true,
      DISABLE_SSH: true,
    },
    database: { DB_TYPE: "sqlite3", PATH: home.path("gitea.db"), SQLITE_JOURNAL_MODE: "WAL" },
    security: { INSTALL_LOCK: true },
    actions: { ENABLED: false },
    "cron.update_checker": { ENABLED: false },
  };
  const section = ([name, values]) =>
    [name && `[${name}]`, ...Object.entries(values).map((pair) => pair.join(" = "))].join("\n");
  home.write({ "app.ini": Object.entries(settings).map(section).join("\n") });
  const base = ["--work-path", home.root, "--config", home.path("app.ini")];
  const admin = (...args) =>
    home
      .must(binary, [...base, ...args])
      .stdout.trim()
      .split("\n")
      .at(-1);
  admin("migrate");
  admin(
    "admin",
    "user",
    "create",
    "--username",
    "author",
    "--email",
    "author@example.invalid",
    "--random-password",
    "--must-change-password=false",
  );
  const token = admin(
    "admin",
    "user",
    "generate-access-token",
    "--username",
    "author",
    "--token-name",
    "test",
    "--scopes",
    "all",
    "--raw",
  );

  const server = spawn(binary, [...base, "web"], { env: home.env, stdio: "ignore" });
  const api = (method, path, json) =>
    fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `token ${token}`, "content-type": "application/json" },
      body: json && JSON.stringify(json),
    });
  try {
    await until(
      () =>
        api("GET", "/user").then(
          ({ ok }) => ok,
          () => false,
        ),
      "Gitea",
    );
    await body({ api, cloneUrl: (name) => `${url.replace("//", `//author:${token}@`)}/author/${name}.git` });
  } finally {
    server.kill("SIGKILL");
  }
}
