import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { test as base, expect, type Page } from "@playwright/test";

export { expect };

export const ROOT = join(__dirname, "../..");

/** Every test also fails on an uncaught exception, a breach of the security policy or a request to another host. */
export const test = base.extend<{ expectedErrors: RegExp | undefined; watch: undefined }>({
  expectedErrors: [undefined, { option: true }],
  watch: [
    async ({ context, expectedErrors }, use) => {
      const faults: string[] = [];
      context.on("weberror", (error) => faults.push(String(error.error())));
      context.on(
        "console",
        (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()),
      );
      context.on("request", (request) => {
        if (!/^(blob:|data:|file:|http:\/\/127\.0\.0\.1:)/.test(request.url())) {
          faults.push(`request to ${request.url()}`);
        }
      });
      await use(undefined);
      expect(faults.filter((fault) => !expectedErrors?.test(fault))).toEqual([]);
    },
    { auto: true },
  ],
});

/** A file of the repository. */
export function read(path: string): string {
  return readFileSync(join(ROOT, path), "utf8");
}

export const PARTICLE = read("www/lessons/01-seven-loads/input.ll");

/** A small function that no default pass changes. */
export function plain(name: string): string {
  return `define i32 @${name}(i32 %a) {\n  %b = add i32 %a, 1\n  ret i32 %b\n}\n`;
}

/** The rows of a link's pipeline, from a `--passes` SPEC. */
export function passes(spec: string) {
  return spec.split(",").map((step) => {
    const [name, ...knobs] = step.split(/[<;>]/).filter(Boolean);
    return { name, on: true, knobs: Object.fromEntries(knobs.map((knob) => knob.split("="))) };
  });
}

/** A fragment, made by the rules of docs/links.md and not by the code under test. */
export function link(text: string, spec = "xe-gather-coalesce,dce", setup: object = {}): string {
  const payload = `${JSON.stringify({ passes: passes(spec), ...setup })}\n${text}`;
  return `#v1.${deflateSync(payload).toString("base64url")}`;
}

export function decode(url: string) {
  const payload = inflateSync(Buffer.from(url.split("#v1.")[1], "base64url")).toString();
  const cut = payload.indexOf("\n");
  return { setup: JSON.parse(payload.slice(0, cut)), text: payload.slice(cut + 1) };
}

/** Opens the page and waits until the engine has been through its text. */
export async function open(page: Page, address = ""): Promise<void> {
  await page.goto(`./${address}`);
  await expect(page.getByTestId("status")).toContainText("error");
}

export function editor(page: Page) {
  return page.getByTestId("input").locator(".cm-content");
}

/** Replaces the whole input, as pasting over it does. */
export async function paste(page: Page, text: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await editor(page).evaluate((content, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    content.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/** What `action` puts on the clipboard. */
export async function copied(page: Page, action: () => Promise<unknown>): Promise<string> {
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await page.bringToFront();
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await action();
  await expect.poll(clipboard).not.toBe("");
  return clipboard();
}

export function copyLink(page: Page): Promise<string> {
  return copied(page, () => page.getByRole("button", { name: "Copy link", exact: true }).click());
}

export async function choose(page: Page, menu: string | RegExp, item: string | RegExp): Promise<void> {
  await page.getByRole("button", { name: menu }).first().click();
  await page.locator(":popover-open .item").filter({ hasText: item }).first().click();
}

/** The file that an item of the Export menu gives. */
export async function exported(page: Page, item: string): Promise<Buffer> {
  const download = page.waitForEvent("download");
  await choose(page, "Export", item);
  return readFileSync(await (await download).path());
}

export function showTab(page: Page, name: string): Promise<void> {
  return page.getByRole("tab", { name }).click();
}

export function card(page: Page, pass: string) {
  return page.locator(`[data-pass="${pass}"]`);
}

/** Waits until the draft is stored, which is when the page stops objecting to being closed. */
export async function saved(page: Page): Promise<void> {
  await page.waitForFunction(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
}
