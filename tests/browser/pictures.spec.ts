import AxeBuilder from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import { editor, expect, exported, link, open, PARTICLE, read, test } from "./support.ts";

const COALESCE = "xe-gather-coalesce";

const picture = (page: Page) => page.getByTestId("picture");
const shape = (page: Page, name: string | RegExp) => page.locator("#panel").getByRole("img", { name });

/** A function that loads a float at each offset. A call ends each list, and so each group. */
function loads(...groups: number[][]): string {
  const load = (offset: number) =>
    `  %p${offset} = getelementptr i8, ptr %p, i64 ${offset}\n  %v${offset} = load float, ptr %p${offset}\n`;
  const body = groups.map((offsets) => `${offsets.map(load).join("")}  call void @g(ptr %p)\n`).join("");
  return `declare void @g(ptr)\ndefine void @f(ptr %p) {\n${body}  ret void\n}\n`;
}

function box(shape: Locator) {
  return shape.evaluate((element) => element.getBoundingClientRect().toJSON());
}

function cell(page: Page, name: string) {
  return box(shape(page, `${name},`).locator("rect.used").last());
}

test("a group shows its blocks, its byte totals and its step in the plot", async ({ page }) => {
  await open(page, link(PARTICLE));
  for (const words of ["coalesced", "[0, 64)", "[64, 128)", "used 28 B", "gap 68 B", "over-read 32 B"]) {
    await expect(picture(page)).toContainText(words);
  }
  await expect(page.getByRole("group", { name: "2 up to 5, and 7 from 6" })).toBeVisible();
  await picture(page).getByRole("button", { name: "As text" }).click();
  await expect(picture(page).getByRole("row", { name: "%vx" })).toContainText("[32, 36)");
});

test("the base address decides which blocks straddle", async ({ page }) => {
  await open(page, link(PARTICLE));
  await expect(shape(page, "%block")).toHaveCount(2);
  await expect(shape(page, "straddles")).toHaveCount(0);
  await page.getByLabel("base address mod 16").fill("4");
  await expect(shape(page, "straddles 5 OWORDs")).toHaveCount(2);
});

test("cells stand in proportion to their offsets, negative ones too", async ({ page }) => {
  await open(page, link(loads([-24, -8, 24])));
  const [low, middle, high] = [await cell(page, "%v-24"), await cell(page, "%v-8"), await cell(page, "%v24")];
  expect((high.x - middle.x) / (middle.x - low.x)).toBeCloseTo(2, 1);
});

test("a sparse span of 4 kB is cut to fit", async ({ page }) => {
  await open(page, link(loads([0, 2000, 4092])));
  await expect(picture(page)).toContainText("Refused plan");
  await expect(shape(page, "unused blocks")).toHaveCount(2);
  const last = await cell(page, "%v4092");
  expect(last.width).toBeGreaterThan(5);
  expect(last.right).toBeLessThan((await box(picture(page))).right);
});

test("the last name and caption are whole and in sight, at any width", async ({ page }) => {
  const text = loads([0, 4, 8, 12, 240, 244, 248, 252]).replace("%v252", "%the_last_field");
  await open(page, link(text, `${COALESCE}<packing=tight>`));
  for (const width of [1440, 1000, 700, 390]) {
    await page.setViewportSize({ width, height: 900 });
    await expect(shape(page, "%block1")).toContainText("<4 x float>");
    const overhang = async () => {
      const frame = await box(picture(page).locator(".scroller"));
      const shapes = await Promise.all(["%block1", "%the_last"].map((name) => box(shape(page, name))));
      return Math.max(...shapes.map(({ right }) => right)) - frame.right;
    };
    await expect.poll(overhang, { message: `at ${width}`, timeout: 5000 }).toBeLessThanOrEqual(0);
  }
});

test("the caret turns to the page of its group, among 200", async ({ page }) => {
  const groups = Array.from({ length: 200 }, (_, group) => [64 * group, 64 * group + 12]);
  await open(page, link(loads(...groups)));
  await expect(picture(page)).toContainText("1 to 10 of 200");
  await editor(page).press("ControlOrMeta+End");
  for (let line = 0; line < 4; line++) {
    await page.keyboard.press("ArrowUp");
  }
  await expect(picture(page)).toContainText("191 to 200 of 200");
  await expect(shape(page, "%v12748,")).toHaveAttribute("data-lit");
  await expect(shape(page, "%v12748,")).toBeInViewport();
});

test("pointer and keyboard select a shape without drawing anything again", async ({ page }) => {
  await open(page, link(PARTICLE));
  await shape(page, "%vx,").locator("rect.used").last().hover();
  await expect(shape(page, "%vx,")).toHaveAttribute("data-lit");
  await picture(page).evaluate((panel) => {
    const observer = new MutationObserver(() => document.body.setAttribute("data-redrawn", ""));
    observer.observe(panel, { subtree: true, childList: true, characterData: true });
  });
  await page.mouse.move(0, 0);
  await shape(page, "%x,").focus();
  await page.keyboard.press("ArrowRight");
  await expect(shape(page, "%y,")).toBeFocused();
  await expect(shape(page, "%y,")).toHaveAttribute("data-lit");
  await expect(shape(page, "%vx,")).not.toHaveAttribute("data-lit");
  await expect(page.locator("body")).not.toHaveAttribute("data-redrawn");
});

test("an over-read shows against the end of the object", async ({ page }) => {
  await open(page, link(read(`tests/cases/${COALESCE}/over-read-vec3.ll`), `${COALESCE}<rules=upstream>`));
  await expect(picture(page)).toContainText("the object ends at 12");
});

const KINDS = [
  ["mve-gather-scatter/writeback-gather", "mve-gather-scatter", "Lane 1: %base + (3 << 2) = +12"],
  ["scalarize-vector-iv/clang22-O2", "scalarize-vector-iv", "It becomes %0 = add i32 %tap.08, -2"],
  ["widen-switch/negative-cases", "widen-switch", "-4 (100) becomes -4 (11111100)"],
  ["widen-switch/shrink-no-layout", "shrink-switch", "becomes -1 (11)"],
  ["subcfg-formation/three_storage_kinds", "subcfg-formation", "%mine: varying, array, 32 bytes"],
];

for (const [file, pass, description] of KINDS) {
  test(`${pass} has a picture that a screen reader can read, and that exports`, async ({ page }) => {
    await open(page, link(read(`tests/cases/${file}.ll`), pass));
    await expect(shape(page, description)).toBeAttached();
    await picture(page).getByRole("button", { name: "As text" }).last().click();
    await expect(picture(page).getByRole("table")).toBeAttached();
    expect((await new AxeBuilder({ page }).include("#panel").analyze()).violations).toEqual([]);
    const svg = (await exported(page, "Picture as SVG")).toString();
    expect(svg).toContain(description.replaceAll("<", "&lt;"));
    expect((await exported(page, "Picture as PNG")).subarray(1, 4).toString()).toBe("PNG");
  });
}

test("the control flow marks the loop that unrolling removes", async ({ page }) => {
  const text = read("tests/cases/scalarize-vector-iv/clang22-O2.ll");
  await open(page, link(text, "scalarize-vector-iv,loop-unroll", { tab: "flow" }));
  await expect(page.getByRole("group", { name: /Before: .* 1 loop/ })).toBeAttached();
  await expect(page.getByRole("group", { name: /After: .* 0 loops/ })).toBeAttached();
  await expect(shape(page, /loop header.*back to %while.body/)).toBeAttached();
});

test("a graph of 500 blocks pans and zooms", async ({ page }) => {
  const block = (_: unknown, n: number) =>
    `b${n}:\n  br i1 %c, label %b${n + 1}, label %b${1 + ((n * 7) % 500)}\n`;
  const text = `define void @f(i1 %c) {\n${Array.from({ length: 500 }, block).join("")}b500:\n  ret void\n}\n`;
  await open(page, link(text, "dce", { tab: "flow" }));
  const [entry, last] = [shape(page, /^%b0\./), shape(page, /^%b500\./)];
  await expect(entry).toBeInViewport();
  await expect(last).not.toBeInViewport();

  const start = await box(entry);
  await page.mouse.move(start.x + 200, start.y + 100);
  await page.mouse.down();
  await page.mouse.move(start.x + 200, start.y + 60, { steps: 4 });
  await page.mouse.up();
  expect((await box(entry)).y).toBeCloseTo(start.y - 40, -1);
  await page.getByRole("button", { name: "Zoom in" }).click();
  expect((await box(entry)).width).toBeGreaterThan(start.width * 1.2);
  await page.getByRole("button", { name: "Fit the whole graph" }).click();
  await expect(entry).toBeInViewport();
  await expect(last).toBeInViewport();
});
