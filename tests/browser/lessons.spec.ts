import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { card, editor, expect, link, open, paste, plain, ROOT, read, test } from "./support.ts";

const LESSONS = readdirSync(join(ROOT, "www/lessons")).filter((name) => !name.includes("."));

function guide(page: Page) {
  return page.getByTestId("lesson");
}

function onward(page: Page) {
  return page.getByTestId("onward");
}

for (const name of LESSONS) {
  test(`each step of ${name} shows what it describes`, async ({ page }) => {
    await open(page, `#lesson=${name}`);
    await expect(page.getByRole("tabpanel").locator(".drawing").first()).toBeInViewport();
    const steps = read(`www/lessons/${name}/lesson.md`).split("\n## ").slice(1);
    for (const [index, step] of steps.entries()) {
      const setting = (key: string) => step.match(new RegExp(`^${key} (.*)`, "m"))?.[1];
      await expect(onward(page)).toHaveText(step.split("\n")[0]);
      await expect(guide(page)).toContainText("Make your prediction");
      await onward(page).click();
      await expect(guide(page)).not.toContainText("Make your prediction");

      const passes = setting("passes")?.split(",");
      if (passes) {
        await expect(page.getByRole("switch", { checked: true })).toHaveCount(passes.length);
      }
      const tab = page.getByRole("tab", { name: setting("tab") }).first();
      await expect(tab).toHaveAttribute("aria-selected", "true");
      const shown = setting("tab") === "check" ? setting("check") : undefined;
      if (shown) {
        await expect(page.getByRole("tabpanel")).toContainText(/agreed/.test(shown) ? /agreed/i : /differ/i);
      }
      const selected = setting("select");
      if (selected) {
        await expect(editor(page).locator(".line-lit").filter({ hasText: selected })).toBeInViewport();
      }
      if (index + 1 < steps.length) {
        await onward(page).click();
      }
    }
  });
}

test("steps can be taken in any order, and lead on to the next lesson", async ({ page }) => {
  await open(page, "#lesson=02-threshold");
  await page.getByRole("button", { name: "Question 3" }).click();
  await expect(card(page, "xe-gather-coalesce").getByLabel("threshold", { exact: true })).toHaveValue("3");
  await onward(page).press("Enter");
  await expect(onward(page)).toHaveText("Next lesson");
  await page.keyboard.press("Enter");
  await expect(editor(page)).toContainText("@first");
  await onward(page).click();
  await expect(page.getByTestId("picture")).toContainText("straddles 2");
});

test("a lesson shows its source, folds away, and goes with its text", async ({ page }) => {
  await open(page, "#lesson=14-swapped-shift");
  await guide(page).getByRole("button", { name: "Source" }).click();
  await expect(page.getByRole("dialog")).toContainText("dst[i] = src[1 << i];");
  await expect(page.getByRole("dialog")).toContainText("-mcpu=cortex-m55");
  await page.keyboard.press("Escape");
  await guide(page).getByRole("button", { name: "Fold" }).click();
  await expect(onward(page)).toBeHidden();
  await paste(page, plain("mine"));
  await expect(guide(page)).toHaveCount(0);
});

test("a pass's help is the start of its manual page", async ({ page }) => {
  await open(page);
  await card(page, "xe-gather-coalesce").getByRole("button", { name: "Help" }).click();
  const help = page.getByRole("dialog");
  await expect(help.getByRole("heading", { level: 3 })).toHaveText(["Rules", "Origin", "Knobs"]);
  await expect(help).toContainText("BSD-3-Clause");
  await expect(help.locator("abbr", { hasText: "OWORD" })).toHaveAttribute("title", /16 bytes/);
});

test("an opcode or a term under the mouse is explained", async ({ page }) => {
  await open(page, link(plain("f")));
  await editor(page).getByText("add", { exact: true }).hover();
  await expect(page.locator(".explanation")).toContainText("Adds integers");
  await open(page, "#lesson=03-alignment");
  await expect(page.locator(".drawing text", { hasText: "OWORD 0" }).locator("title")).toHaveText(/16 bytes/);
  await guide(page).locator("abbr", { hasText: "OWORD" }).first().click();
  await expect(page.getByRole("dialog").getByRole("definition")).toHaveText(/16 bytes/);
  await open(
    page,
    link(read("www/lessons/10-unrolling/input.ll"), "scalarize-vector-iv", { tab: "remarks" }),
  );
  await expect(page.locator(".remarks abbr").first()).toHaveAttribute("title", "One element of a vector.");
});

test("F1 explains what has the focus, and gives the focus back", async ({ page }) => {
  async function explained(focus: Locator): Promise<string[]> {
    await focus.press("F1");
    const glossary = page.getByRole("dialog", { name: "Glossary" });
    await expect(glossary).toBeVisible();
    const words = await glossary.getByRole("term").allTextContents();
    await page.keyboard.press("Escape");
    await expect(focus).toBeFocused();
    // The browser reports the closing a frame later.
    await expect(page.locator("dialog[aria-label=Glossary]")).toHaveCount(0);
    return words;
  }
  await open(page);
  await editor(page).press("ArrowDown");
  await editor(page).press("ArrowDown");
  expect(await explained(editor(page))).toEqual(["load", "ptr", "align"]);
  expect(await explained(page.getByRole("textbox", { name: "Changes" }))).toContain("dereferenceable");
  expect(await explained(page.locator(".drawing").first())).toEqual(["OWORD"]);
  expect(await explained(onward(page))).toEqual(["lane"]);
  expect((await explained(page.getByRole("button", { name: "Drafts" }))).length).toBeGreaterThan(100);
  await page.getByRole("button", { name: "Help" }).click();
  expect(await explained(page.getByRole("button", { name: "Close" }).first())).toContain("gather");
});
