import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { reviewHtml } from "../../lib/review/output/html.js";
import { GRAMMARS } from "../../lib/view/diff/languages.js";
import { renderIndex } from "../../lib/view/index-page.js";
import { finding } from "../review/findings.js";
import { Browser, BROWSERS, findBrowser, seriousViolations } from "../support/browser.js";
import { skipSuite } from "../support/outcome.js";
import { change, hostile, HOSTILE, large, render, sample, story } from "./changes.js";
import { edited, filler, limiter, REASONS, SECRET } from "./edits.js";

const special = sample({ story: story(), warnings: ["A file did not parse."] });
const report = render(limiter(), { index: "index.html" });
const index = renderIndex("importer", [
  { href: "a.html", title: "Retry", date: "2026-03-04", commit: "abcdef0123".padEnd(40, "9"), author: "Ada", files: 2 },
  { href: "b.html", title: "Log each retry", date: "2026-02-01", commit: null, files: 1 },
]);
const saved = JSON.parse(readFileSync(require.resolve("../fixtures/formats/v1/review/result.json"), "utf8"));
const FIX = "if (late) {\n  wait();\n}";
const fault = finding({ file: "src/client.ts", line: 111, end_line: 112, fix: FIX });
const findings = reviewHtml(
  { ...saved.review, findings: [fault], files: ["src/client.ts", "src/start.ts"] },
  limiter().files,
);

const card = (path) => `.excerpt[data-path="${path}"]`;
const shown = (page, selector) =>
  page.$$eval(selector, (all) => all.filter((one) => one.checkVisibility()).map((one) => one.dataset.path ?? one.id));
const texts = (page, selector) =>
  page.$$eval(selector, (all) =>
    all.filter((one) => one.checkVisibility()).map((one) => one.textContent.replace(/\s+/g, " ").trim()),
  );
const focused = (page) => page.evaluate(() => document.activeElement.id);
const openAll = (page) => page.$$eval("details", (all) => all.forEach((one) => (one.open = true)));
const frames = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
/** As a click does, but without scrolling to the element first. */
const press = (page, selector) => page.$eval(selector, (one) => one.click());
const topOf = (page, selector) => page.$eval(selector, (one) => Math.round(one.getBoundingClientRect().top));

async function scrollTo(page, selector, top = 150) {
  await page.$eval(selector, (one, top) => scrollBy(0, one.getBoundingClientRect().top - top), top);
  await frames(page);
}

/** It waits for a reload, or for a step through the history. */
async function assertAt(page, selector, top = 150) {
  let found;
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(25)) {
    found = await topOf(page, selector).catch(() => undefined);
    if (Math.abs(found - top) <= 2) return;
  }
  assert.unreachable(`${selector} is at ${found} px, not ${top}`);
}

/** Follows up to 50 links, and returns those after which its target is not in view, or is another line than it names. */
function brokenLinks(page) {
  return page.$$eval("a[href^='#']", async (links) => {
    const broken = [];
    const distinct = [...new Map(links.map((link) => [link.getAttribute("href"), link]))];
    for (const [href, link] of distinct.filter((_, at) => at % Math.ceil(distinct.length / 50) === 0)) {
      const arrived = new Promise((done) => addEventListener("hashchange", done, { once: true }));
      link.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
      await arrived;
      const [target, second] = document.querySelectorAll(`[id="${href.slice(1)}"]`);
      const box = target?.getBoundingClientRect();
      const [, isOld, line] = /^(old )?line (\d+)$/.exec(link.textContent) ?? [];
      const isOtherLine = line && target?.cells?.[isOld ? 0 : 1].textContent !== line;
      if (second || isOtherLine || !target?.checkVisibility() || box.bottom <= 48 || box.top >= innerHeight)
        broken.push(href);
    }
    return broken;
  });
}

for (const name of BROWSERS) {
  if (!findBrowser(name)) {
    skipSuite(`the report in ${name}`, name);
    continue;
  }
  const test = suite(name);
  let browser;
  const opened = [];
  test.before(async () => void (browser = await Browser.start(name)));
  test.after(() => browser?.stop());
  test.after.each(async () => {
    for (const { page } of opened.splice(0)) {
      // In Chromium, all files share one storage.
      await page.evaluate(() => localStorage.clear());
      await page.close();
    }
  });

  /** Declares a test of one page, which must ask for nothing and log no error. */
  const onPage = (title, html, options, body) =>
    test(title, async () => {
      const tab = await browser.open(html, options);
      opened.push(tab);
      await body(tab.page);
      const errors = tab.errors.filter((error) => options.scripts !== false || !/script-src/.test(error));
      assert.equal({ requests: tab.requests, errors }, { requests: [], errors: [] });
    });
  const onReport = (title, body, options = {}) => onPage(title, report, options, body);

  test("a request or an error would be noticed", async () => {
    // Firefox reports requests over the network only, so a file would not do.
    const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
    await once(server, "listening");
    try {
      const image = `http://127.0.0.1:${server.address().port}/image.png`;
      const { page, requests, errors } = await browser.open(`<img src="${image}"><script>absent()</script>`);
      assert.match(errors.join(), "absent");
      assert.equal(requests, [image]);
      await page.close();
    } finally {
      server.close().closeAllConnections();
    }
  });

  onPage("a stranger's text stays text, also at a phone's width", render(hostile()), { width: 375 }, async (page) => {
    await openAll(page);
    assert.is(await page.$("img, b"), null);
    assert.ok(await page.$eval("html", (root) => root.scrollWidth <= root.clientWidth));
  });

  const inEachLanguage = Object.values(GRAMMARS).map((names) =>
    edited(`a.${names.split(" ")[0]}`, [`  <!-- <script> ${HOSTILE}`, ...filler("x", 2, 9), " +new"]),
  );
  onPage("expanded text stays text, in every language", render(change(inEachLanguage)), {}, async (page) => {
    await page.$$eval(".expand", (all) => all.forEach((one) => one.click()));
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    const firstLines = await page.$$eval("tbody:first-child > :first-child .code", (all) =>
      all.map((one) => one.textContent),
    );
    assert.equal([firstLines.length, new Set(firstLines).size], [inEachLanguage.length, 1]);
    assert.match(firstLines[0], "<!-- <script> </script><img");
    assert.is(await page.$("img"), null);
  });

  test("axe finds nothing serious, in light and in dark", async () => {
    const dark = await Browser.start(name, { dark: true });
    try {
      const papers = new Set();
      for (const each of [browser, dark]) {
        for (const html of each.dark ? [report] : [index, findings, report]) {
          const { page } = await each.open(html);
          // A few rows of each kind tell as much as all of them, and axe is slow.
          await page.$$eval("tbody > :nth-child(n + 15), [data-path^='src/jobs/t']", (all) =>
            all.forEach((one) => one.remove()),
          );
          await openAll(page);
          assert.equal(await seriousViolations(page), []);
          papers.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
          await page.close();
        }
      }
      assert.is(papers.size, 2);
    } finally {
      await dark.stop();
    }
  });

  onPage(
    "with scripts off, all content is there and no dead control is",
    render(special),
    { scripts: false },
    async (page) => {
      assert.equal(await shown(page, "input, button"), []);
      await openAll(page);
      const text = await page.$eval("main", (main) => main.innerText);
      const lines = special.files.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines.map((line) => line.text)));
      for (const part of [...lines, "Say when the client stops", "A failure shows later.", "src/cron.ts:8"])
        assert.match(text, part);
      assert.is((await shown(page, ".tree a")).length, special.files.length);
    },
  );

  onReport("a new file is shown once and whole, with its four reasons in the margin", async (page) => {
    const numbers = await texts(page, `${card("src/limiter.ts")} .new`);
    assert.equal(
      numbers.map(Number),
      [...Array(24).keys()].map((index) => index + 1),
    );
    const notes = await page.$$eval(`${card("src/limiter.ts")} .margin`, (all) =>
      all.map((note) => [
        note.textContent,
        note.getBoundingClientRect().left,
        note.nextElementSibling.getBoundingClientRect().right,
      ]),
    );
    for (const { intent } of REASONS) assert.is(notes.filter(([text]) => text.includes(intent)).length, 1, intent);
    assert.ok(notes.every(([, left, codeRight]) => left >= codeRight));
    assert.match((await texts(page, "#chapter-2 .pointer"))[0], "src/limiter.ts, lines 12–14, 16 shown in chapter 1");
  });

  onReport("a hunk stands in its function, with other chapters' lines dimmed, and its part links on", async (page) => {
    const code = await texts(page, "#file-2 .code");
    assert.ok(code[0].startsWith("export async function send") && code.includes("const after124 = 124;"));
    assert.equal(await texts(page, "#file-2 .other .new"), ["", "112"]);
    const colours = await page.$$eval("#file-2 .added .code", (all) => all.map((one) => getComputedStyle(one).color));
    assert.is(new Set(colours).size, 2);
    assert.match((await texts(page, "#file-2 .part"))[0], "part 1 of 3");
    await page.click("#file-2 .part a");
    assert.is(await focused(page), "file-2-part-2");
    assert.equal(await texts(page, ".replaced"), [
      "Replaces lines written because One try is enough, since the gateway never fails abcdef0, 2025-11-02",
    ]);
  });

  onReport("by file, each file has one card with all of its changes, and the line stays in place", async (page) => {
    await scrollTo(page, "#file-5-line-20");
    await press(page, "[data-arrangement=files]");
    await assertAt(page, "#file-5-line-20");
    assert.equal(await shown(page, ".excerpt"), await shown(page, ".tree > [data-path]"));
    assert.equal(await texts(page, "#file-2 .added .new"), ["110", "112", "230"]);
    assert.equal([await shown(page, ".chapter, .other"), (await shown(page, "#file-2 .margin")).length], [[], 3]);
    assert.match((await texts(page, ".file[data-path='run.sh'] .seen"))[0], REASONS[3].intent);
    await page.reload();
    await assertAt(page, "#file-5-line-20");
    assert.equal(await shown(page, ".chapter"), []);
    await page.click("#contents a[href='#chapter-2']");
    assert.is(await focused(page), "chapter-2");
    assert.equal(await shown(page, card("src/client.ts")), Array(3).fill("src/client.ts"));
  });

  onReport("context expands step by step and up to the whole file, redacted and in colour", async (page) => {
    await page.click("#file-2 .gap button");
    assert.is((await texts(page, "#file-2 .new"))[0], "81");
    await page.click("#file-2 .expand");
    const numbers = (await texts(page, "#file-2 .new")).filter(Boolean).map(Number);
    assert.equal(
      numbers,
      [...Array(300).keys()].map((index) => index + 1),
    );
    assert.is((await texts(page, "#file-2 .old")).at(-1), "299");
    assert.equal(await texts(page, "#file-2 .other.added .new"), ["112", "230"]);
    await page.waitForSelector("#file-2 tbody:first-child > :first-child .keyword");
    assert.equal((await texts(page, "#file-2 :is(.code, .keyword)")).slice(0, 2), [
      'const token = "[redacted]";',
      "const",
    ]);
    assert.not.match(report, SECRET);
    await scrollTo(page, "#file-2 > details tbody:first-child > :nth-child(50)");
    await page.reload();
    await assertAt(page, "#file-2 > details tbody:first-child > :nth-child(50)");
  });

  onReport("lines get colours as they come near, on both sides and for print, and keep their marks", async (page) => {
    const code = () => page.$$eval(".diff tr:not(.twin) :is(.code, mark)", (all) => all.map((one) => one.textContent));
    const before = await code();
    assert.is(await page.$("#file-6 .keyword"), null);
    await page.keyboard.press("s");
    await scrollTo(page, "#file-2-line-109");
    await page.waitForSelector("#file-2-line-110 mark .title");
    assert.equal(await texts(page, ":is(.twin:has(+ #file-2-line-109), #file-2-line-109) .keyword"), [
      "const",
      "const",
    ]);
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    assert.ok(await page.$("#file-6 .keyword"));
    assert.equal(await code(), before);
  });

  const oddMarkdown = edited("odd.md", [" +# Title", ...Array(2000).fill(` +${"*_~[`".repeat(14)}x`)]);
  onPage("odd Markdown does not hold up the page", render(change([oddMarkdown])), {}, async (page) => {
    await openAll(page);
    await scrollTo(page, ".diff");
    await page.waitForSelector(".code .title");
    assert.is(await page.$("tbody > :last-child .code span"), null);
  });

  onReport("a file collapses by its button or when it is viewed, and marks are kept", async (page) => {
    await page.click("#file-3 .toggle");
    assert.equal(await shown(page, "#file-3 tr"), []);
    await page.click("#file-1 .mark");
    await page.click("#file-2 .mark");
    assert.equal([await shown(page, "#file-1 tr"), await texts(page, "#viewed")], [[], ["1 of 11 viewed"]]);
    await page.goto("about:blank");
    await page.goto(opened[0].url);
    assert.equal(await shown(page, ".excerpt:has(:checked), .tree .viewed"), [
      "src/limiter.ts",
      "src/limiter.ts",
      "src/client.ts",
    ]);
    assert.equal(await shown(page, "#file-1 tr"), []);
    await page.click("#file-1 .mark");
    assert.is((await shown(page, "#file-1 .added")).length, 24);
  });

  onReport("the tree collapses, and so does each folder", async (page) => {
    await page.click(".tree summary::-p-text(jobs/)");
    assert.equal(await shown(page, ".tree [data-path*=jobs]"), []);
    await page.click("#tree");
    assert.equal(await shown(page, "#contents"), []);
  });

  onReport(
    "on a phone the tree opens over the page, and nothing scrolls sideways",
    async (page) => {
      await scrollTo(page, "#file-5-line-20");
      assert.equal(await shown(page, "#contents"), []);
      await page.click("#tree");
      await assertAt(page, "#file-5-line-20");
      assert.is(await topOf(page, "#contents"), 48);
      await page.click(".tree a[href='#file-3']");
      assert.equal(await shown(page, "#contents"), []);
      await assertAt(page, "#file-3", 64);
      await openAll(page);
      assert.ok(await page.$eval("html", (root) => root.scrollWidth <= root.clientWidth));
    },
    { width: 375, height: 700 },
  );

  onReport("with white space hidden, a line that was only indented reads as unchanged", async (page) => {
    await page.click("#space");
    const rows = await page.$$eval("#file-3 tr", (all) =>
      all
        .filter((row) => row.checkVisibility())
        .sort((a, b) => a.offsetTop - b.offsetTop)
        .map((row) => row.innerText.replace(/[\d\s]/g, "")),
    );
    assert.equal(rows, ["functionstart(){", "−if(ready){", "open();", "listen();", "−}", "}"]);
  });

  onReport("any line has a link, also one that is hidden at first", async (page) => {
    await page.click("#file-5-old-7 .old");
    assert.is(new URL(page.url()).hash, "#file-5-old-7");
    await page.goto("about:blank");
    await page.goto(`${opened[0].url}#file-2-line-30`);
    await assertAt(page, "#file-2-line-30", 48 + 270);
    assert.equal(await texts(page, ".linked .code"), ["const head30 = 30;"]);
  });

  onReport("pictures are previewed, a change of mode is named, and a skip link comes first", async (page) => {
    await page.keyboard.press("Tab");
    assert.equal(await texts(page, ":focus"), ["Skip to the change"]);
    await page.keyboard.press("Enter");
    assert.is(await focused(page), "top");
    const widths = await page.$$eval(".images img", (all) =>
      Promise.all(all.map((image) => (image.scrollIntoView(), image.decode().then(() => image.naturalWidth)))),
    );
    assert.equal(widths, [1, 2]);
    assert.equal(await texts(page, `${card("run.sh")} .remark`), [
      "Mode changed from 100644 to 100755: it is now executable",
    ]);
  });

  onReport("side by side pairs the lines, and a copy of one side has only that side", async (page) => {
    await page.keyboard.press("s");
    await scrollTo(page, "#file-2-line-109", 300);
    assert.is(await topOf(page, "#file-2-old-110"), await topOf(page, "#file-2-line-110"));
    await page.evaluate(() =>
      addEventListener("copy", ({ clipboardData }) => (window.copied = clipboardData.getData("text/plain"))),
    );
    const copy = async (from, to) => {
      const [start, end] = await Promise.all(
        [from, to].map(async (row) => (await page.$(`${row} .code`)).boundingBox()),
      );
      await page.mouse.click(5, 300);
      await page.mouse.move(start.x + 1, start.y + 8);
      await page.mouse.down();
      await page.mouse.move(end.x + end.width - 12, end.y + 8, { steps: 3 });
      await page.mouse.up();
      return page.evaluate(() => (document.execCommand("copy"), window.copied));
    };
    const lines = (call) => `  const before109 = 109;\n  const reply = await ${call};\n  if (!reply.ok) {`;
    assert.is(
      await copy("#file-2-line-109", "#file-2-line-110 + .twin + tr"),
      lines("limiter.run(() => fetch(request))"),
    );
    assert.is(await copy(".twin:has(+ #file-2-line-109)", "#file-2-line-110 + .twin"), lines("fetch(request)"));
    await page.keyboard.press("s");
    assert.equal(await shown(page, ".twin"), []);
  });

  onReport("the place is kept through side by side and a reload", async (page) => {
    await scrollTo(page, "#file-5-line-20", 90);
    await page.keyboard.press("s");
    await assertAt(page, "#file-5-line-20", 90);
    await scrollTo(page, "#file-6-line-30");
    await page.reload();
    await assertAt(page, "#file-6-line-30");
    assert.is(await topOf(page, "#file-6-old-30"), await topOf(page, "#file-6-line-30"));
  });

  onReport("Back returns to the place and the filter, after a link that cleared it or opened a file", async (page) => {
    await scrollTo(page, "#file-6-line-30");
    await press(page, "#file-6 a[href='#file-7-old-70']");
    await assertAt(page, "#file-7-old-70", 48 + 270);
    await page.evaluate(() => history.back());
    await assertAt(page, "#file-6-line-30");

    await page.keyboard.type("/jobs/t");
    await scrollTo(page, "#file-6-line-10");
    await press(page, "#file-6 a[href='#file-2-line-180']");
    await assertAt(page, "#file-2-line-180", 48 + 270);
    await page.evaluate(() => history.back());
    await assertAt(page, "#file-6-line-10");
    assert.equal(await shown(page, ".excerpt"), ["src/jobs/two.ts", "src/jobs/three.ts"]);
    await page.evaluate(() => history.forward());
    await assertAt(page, "#file-2-line-180", 48 + 270);
  });

  onReport("the filter shows its match from mid-page, and finds old names and excluded files", async (page) => {
    for (const [text, path] of [
      ["ONE.ts", "src/jobs/one.ts"],
      ["backlog", "lib/queue.ts"],
      [".env", "prod.env"],
    ]) {
      await scrollTo(page, "#file-6-line-30");
      await page.keyboard.type(`/${text}`);
      assert.equal([await shown(page, ".excerpt"), await texts(page, "#matches")], [[path], ["1 of 11 files"]]);
      const top = await topOf(page, card(path));
      assert.ok(top >= 48 && top < 800, `${path} is at ${top}`);
      await page.keyboard.press("Escape");
    }
  });

  for (const [title, html] of [
    ["collapsed or unchanged lines", report],
    ["a large change", render(large(36))],
  ])
    onPage(`every link lands, also in ${title}`, html, {}, async (page) => assert.equal(await brokenLinks(page), []));

  const withDeletion = limiter();
  withDeletion.files.push(edited("vendor.js", filler("old", 1, 2500, " -")));
  for (const scripts of [true, false]) {
    onPage(
      `a large page has every line of a deleted file, with scripts ${scripts ? "on" : "off"}`,
      render(withDeletion),
      { scripts },
      async (page) => {
        assert.ok((await page.$$("#file-7 tr")).length < 10);
        await page.goto(`${opened[0].url}#file-7-old-${scripts ? 33 : 70}`);
        await openAll(page);
        const lines = await page.$$eval("#file-7 .code", (all) => all.flatMap((one) => one.textContent.split("\n")));
        assert.equal(lines, filler("gone", 1, 90, ""));
        if (scripts) await assertAt(page, "#file-7-old-33", 48 + 270);
        assert.equal(await texts(page, scripts ? ".linked" : ":target"), [
          scripts ? "33−const gone33 = 33;" : "70−const gone70 = 70;",
        ]);
      },
    );
  }

  onReport(
    "a connection is listed under the card that shows its line, and a file's link leads to code",
    async (page) => {
      const strays = await page.$$eval(".excerpt .at a", (links) =>
        links.map((link) => link.closest(".excerpt").contains(document.querySelector(link.hash))),
      );
      assert.equal(strays, Array(8).fill(true));
      await page.click("#files h3 a[href='#file-7']");
      assert.equal([await focused(page), (await shown(page, "#file-7 .removed")).length], ["file-7", 90]);
    },
  );

  onReport("keys step through lines, files and chapters, and list themselves", async (page) => {
    await page.keyboard.type("njj");
    assert.is(await focused(page), "file-1-line-2");
    await page.keyboard.type("y");
    assert.is(new URL(page.url()).hash, "#file-1-line-2");
    await page.keyboard.type("xne");
    assert.equal([await shown(page, "#file-1 tr, #file-2 .gap"), await focused(page)], [[], "file-2"]);
    await page.keyboard.type("o]]");
    assert.equal([await shown(page, "#file-2 tr"), await focused(page)], [[], "chapter-3"]);
    await page.keyboard.type("?");
    assert.equal(await shown(page, "dialog"), ["keys"]);
  });

  onPage("the index can be searched", index, {}, async (page) => {
    for (const [words, titles] of [
      ["RETRY", ["Retry", "Log each retry"]],
      ["ada retry", ["Retry"]],
      ["abcdef0123", ["Retry"]],
    ]) {
      await page.$eval("#search", (search) => (search.value = ""));
      await page.type("#search", words);
      assert.equal(await texts(page, ".reports a"), titles);
    }
  });

  onPage(
    "a finding stands under its lines in either layout, and its fix keeps its lines",
    findings,
    {},
    async (page) => {
      assert.equal(await texts(page, ".flagged .new"), ["111", "112"]);
      assert.is(await page.$eval(".finding pre", (pre) => pre.innerText.trim()), FIX);
      assert.equal(await shown(page, `${card("src/start.ts")} tr`), []);
      await page.keyboard.press("s");
      await page.click(".index a");
      const gap = (await topOf(page, ".between")) - (await topOf(page, "#file-1-line-112"));
      assert.equal([gap, await focused(page)], [20, `f-${fault.id}`]);
    },
  );

  test.run();
}
