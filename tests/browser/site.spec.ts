// The built site on a plain static server: size, offline use and updates.
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { test as base, editor, expect, paste, plain, saved } from "./support.ts";

const SITE = process.env.OWORD_SITE;
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".lzma": "application/octet-stream",
};

/** Serves the site under a sub-path, as the release named `folder`. */
class Host {
  readonly built = readdirSync(SITE).find((name) => name.startsWith("assets-"));
  folder = this.built;
  /** The gzipped size of every response with a body. */
  sent: number[] = [];
  readonly server = createServer((request, response) => {
    const name = request.url.split("?")[0].replace("/class/oword/", "") || "index.html";
    const isEntry = name === "index.html" || name === "offline.js";
    if (!isEntry && !name.startsWith(`${this.folder}/`)) {
      response.writeHead(404).end();
    } else if (request.headers["if-none-match"] === this.folder) {
      response.writeHead(304).end();
    } else {
      const file = readFileSync(join(SITE, name.replace(this.folder, this.built)));
      const body = gzipSync(isEntry ? file.toString().replaceAll(this.built, this.folder) : file);
      this.sent.push(body.length);
      response.writeHead(200, {
        "Content-Type": TYPES[extname(name)],
        "Content-Encoding": "gzip",
        ETag: this.folder,
      });
      response.end(body);
    }
  });
  url = "";

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }
}

const test = base.extend<{ host: Host }>({
  host: async ({ page }, use) => {
    const host = new Host();
    await new Promise((listening) => host.server.listen(0, "127.0.0.1", listening));
    host.url = `http://127.0.0.1:${host.server.address().port}/class/oword/`;
    await page.goto(host.url);
    await expect(page.getByTestId("verdict")).toContainText("agreed");
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await use(host);
    host.stop();
  },
});

test.use({ serviceWorkers: "allow" });

test("a first visit downloads at most 1 MB", async ({ host }) => {
  const bytes = host.sent.reduce((sum, size) => sum + size);
  console.log(`A first visit downloads ${bytes} bytes gzipped.`);
  expect(bytes).toBeLessThanOrEqual(1_000_000);
});

test("after one visit it works offline", async ({ page, host }) => {
  host.stop();
  await page.reload();
  await paste(page, plain("offline"));
  await expect(page.getByTestId("diff")).toContainText("@offline");
});

test("an update mixes no files and keeps the draft", async ({ page, context, host }) => {
  await paste(page, plain("mine"));
  await saved(page);
  host.folder = "assets-next";
  const updated = await context.newPage();
  const folders = new Set();
  updated.on("request", (request) => folders.add(request.url().match(/assets-\w+/)?.[0]));
  await updated.goto(host.url);
  await expect(updated.getByTestId("diff")).toContainText("@mine");
  expect([...folders].filter(Boolean)).toEqual(["assets-next"]);

  // The old tab can still start a worker of its own release, which the server no longer has.
  const oldWorker = await page.evaluate(
    (path) => fetch(path).then((response) => response.ok),
    `${host.built}/worker.js`,
  );
  expect(oldWorker).toBe(true);
  host.stop();
  await updated.reload();
  await expect(editor(updated)).toContainText("@mine");
});

base("a download that breaks off is named as the cause", async ({ page }) => {
  await page.route("**/*.lzma", async (route) => {
    const whole = await (await route.fetch()).body();
    await route.fulfill({ body: whole.subarray(0, whole.length >> 1) });
  });
  await page.goto(process.env.OWORD_URL);
  await expect(page.locator("body")).toContainText("page_bg.wasm.lzma is missing or damaged");
});

test.describe(() => {
  test.use({ expectedErrors: /Content.Security.Policy/ });

  test("the security policy stops a script that finds its way into the page", async ({ page, host: _ }) => {
    const ran = await page.evaluate(() => {
      document.body.append(
        Object.assign(document.createElement("script"), { textContent: "window.ran = true" }),
      );
      return "ran" in window;
    });
    expect(ran).toBe(false);
  });
});
