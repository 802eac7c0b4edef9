// Keyboards, screen readers, phones, projectors and Firefox.
import AxeBuilder from "@axe-core/playwright";
import puppeteer from "puppeteer-core";
import { findProgram } from "./programs.ts";
import { choose, editor, expect, link, open, PARTICLE, read, showTab, test } from "./support.ts";

async function expectAccessible(page): Promise<void> {
  await expect(page.locator(".stale")).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page }).analyze();
  const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    grave.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
  ).toEqual([]);
}

const fitsWindow = (page) =>
  page.evaluate(
    () =>
      document.documentElement.scrollWidth <= innerWidth &&
      document.documentElement.scrollHeight <= innerHeight,
  );

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing grave in the ${colorScheme} theme`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await open(page);
    await expectAccessible(page);
    await page.goto(
      `./${link(read("tests/cases/xe-gather-coalesce/over-read-vec3.ll"), "xe-gather-coalesce<rules=upstream>", { title: "Title" })}`,
    );
    await expect(page.getByTestId("verdict")).toContainText("differs");
    await page.getByRole("button", { name: "side by side" }).click();
    for (const tab of ["Control flow", "Remarks", "Check", "Run", "Your version"]) {
      await showTab(page, tab);
      await expect(page.getByRole("tabpanel")).not.toContainText(/(Checking|Running|graph)…/);
      await expectAccessible(page);
    }
    await choose(page, "Export", "Share or embed");
    await expectAccessible(page);
    await page.keyboard.press("F1");
    await expect(page.getByRole("dialog", { name: "Glossary" })).toBeVisible();
    await expectAccessible(page);
  });
}

test("the chosen theme outlasts a reload", async ({ page }) => {
  await open(page);
  await page.getByRole("button", { name: "light and dark" }).click();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 23, 31)");
});

test("the keyboard reaches every pane, and lists its shortcuts", async ({ page }) => {
  await open(page, link(PARTICLE));
  const visited = new Set();
  for (let presses = 0; presses < 80 && !visited.has("Details"); presses++) {
    await page.keyboard.press("Tab");
    visited.add(await page.evaluate(() => document.activeElement.closest("[data-pane]")?.dataset.pane));
  }
  expect([...visited].filter(Boolean)).toEqual(["Passes", "Input", "Changes", "Details"]);
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Control flow");
  await page.keyboard.press("ControlOrMeta+.");
  await expect(page.getByTestId("diff")).toContainText("After xe-gather-coalesce");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Find a function");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("tab", { selected: true })).toBeFocused();
  await editor(page).press("ControlOrMeta+f");
  await page.keyboard.type("%mass.p");
  await expect(editor(page).locator(".cm-searchMatch")).toHaveCount(2);
});

test("panes resize by mouse and by keyboard", async ({ page }) => {
  await open(page);
  const width = async () => (await page.getByTestId("input").boundingBox()).width;
  const start = await width();
  const splitter = page.getByRole("separator", { name: "Width of the input" });
  await splitter.press("ArrowRight");
  expect(await width()).toBeGreaterThan(start + 20);
  const { x, y } = await splitter.boundingBox();
  await page.mouse.move(x, y + 100);
  await page.mouse.down();
  await page.mouse.move(x - 200, y + 100);
  await page.mouse.up();
  expect(await width()).toBeLessThan(start - 150);
});

test("a phone shows one pane at a time", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 780 });
  await open(page, link(PARTICLE));
  const panes = {
    Passes: page.getByRole("slider", { name: "threshold" }),
    Input: editor(page),
    Changes: page.getByTestId("diff"),
    Details: page.getByTestId("picture"),
  };
  for (const name of Object.keys(panes)) {
    await page.getByRole("navigation", { name: "Panes" }).getByRole("button", { name }).click();
    for (const [other, content] of Object.entries(panes)) {
      await expect(content).toBeVisible({ visible: other === name });
    }
    expect(await fitsWindow(page)).toBe(true);
  }
});

test("a projector at 150% shows all panes", async ({ page }) => {
  await page.setViewportSize({ width: (1280 / 1.5) | 0, height: (800 / 1.5) | 0 });
  await open(page, link(PARTICLE));
  for (const pane of ["input", "diff", "picture"]) {
    await expect(page.getByTestId(pane)).toBeInViewport({ ratio: 1 });
  }
  expect(await fitsWindow(page)).toBe(true);
});

test("Firefox, through WebDriver BiDi, follows an edit and keeps the draft", async ({ baseURL }) => {
  const executablePath = findProgram("firefox", "firefox-esr");
  test.skip(!executablePath && !process.env.CI, "Firefox is not installed");
  const firefox = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    timeout: 90_000,
    defaultViewport: { width: 1440, height: 900 },
  });
  try {
    const page = await firefox.newPage();
    const text = (pane: string) =>
      page.evaluate((pane) => document.querySelector(`[data-testid=${pane}]`)?.textContent ?? "", pane);
    await page.goto(baseURL + link(PARTICLE));
    await expect.poll(() => text("picture")).toContain("OWORD");
    await expect.poll(() => text("verdict")).toContain("agreed");
    await page.click("[data-testid=input] .cm-line:nth-child(3)");
    await page.keyboard.press("End");
    await page.keyboard.type(" ; tx");
    await page.keyboard.press("Backspace");
    await page.keyboard.type("yped");
    await expect.poll(() => text("diff")).toContain("; typed");
    await expect
      .poll(() => page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true }))))
      .toBe(true);
    await page.reload();
    await expect.poll(() => text("input")).toContain("; typed");
  } finally {
    await firefox.close();
  }
});

test("a phone shows the verdict, every tab, and your version with its counterexample", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 780 });
  await open(page, link(PARTICLE, undefined, { tab: "own", after: PARTICLE.replace("fmul", "fsub") }));
  await expect(page.getByTestId("verdict")).toBeInViewport({ ratio: 1 });
  await expect(page.getByTestId("verdict")).toHaveAccessibleName("✕ Your version differs");
  await expect(page.getByRole("tab", { name: "Your version" })).toBeInViewport({ ratio: 1 });
  await expect(page.getByTestId("own").locator(".line-lit")).toBeInViewport();
  await expect(page.getByTestId("counterexample")).toBeInViewport();
});
