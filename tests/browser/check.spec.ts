// The Check, Run and Your version tabs.
import {
  card,
  copyLink,
  decode,
  expect,
  link,
  open,
  PARTICLE,
  plain,
  read,
  showTab,
  test,
} from "./support.ts";

test("agreement comes with the memory traffic, and is not called a proof", async ({ page }) => {
  await open(page, link(PARTICLE, undefined, { tab: "check" }));
  await expect(page.getByTestId("check")).toContainText(/agreed on \d+ inputs/);
  await expect(page.getByTestId("check")).toContainText("not a proof");
  await expect(page.getByRole("row", { name: "Loads" }).getByRole("cell")).toHaveText(["7", "2"]);
  await expect(page.getByRole("row", { name: "Bytes read" }).getByRole("cell")).toHaveText(["28", "128"]);
  await expect(card(page, "xe-gather-coalesce")).toContainText("agreed");
});

test("upstream's over-read differs, with the instruction at fault lit", async ({ page }) => {
  await open(page, link(read("tests/cases/xe-gather-coalesce/over-read-vec3.ll")));
  await page.getByRole("group", { name: "rules" }).getByRole("button", { name: "upstream" }).click();
  await expect(page.getByTestId("verdict")).toContainText("differs after xe-gather-coalesce");
  await page.getByTestId("verdict").click();
  await expect(page.getByTestId("counterexample")).toContainText("12 bytes");
  await expect(page.getByTestId("diff").locator(".line-lit")).toContainText(["load <4 x float>"]);
});

test("Run follows the typed arguments", async ({ page }) => {
  const divide = "define i32 @f(i32 %a, i32 %b) {\n  %q = sdiv i32 %a, %b\n  ret i32 %q\n}";
  await open(page, link(divide, "dce", { tab: "run" }));
  await page.getByLabel("i32 %a").fill("84");
  await page.getByLabel("i32 %b").fill("2");
  await expect(page.getByTestId("run").getByText("returns 42")).toHaveCount(2);
  await page.getByLabel("i32 %b").fill("0");
  await expect(page.getByTestId("run")).toContainText("sdiv i32 %a, %b");
  await page.getByLabel("i32 %b").fill("two");
  await expect(page.getByTestId("run").getByRole("alert")).toContainText("two");
});

test("Run gives both sides the same made-up memory", async ({ page }) => {
  await open(page, link(PARTICLE, undefined, { tab: "run" }));
  await expect(page.getByRole("row", { name: "Loads" }).getByRole("cell")).toHaveText(["7", "2"]);
  const [before, after] = await page
    .getByRole("row", { name: "Outcome" })
    .getByRole("cell")
    .allTextContents();
  expect(before).toMatch(/^returns/);
  expect(after).toBe(before);
});

test("a student's own version is checked, and kept in the link", async ({ page }) => {
  await open(page, link(plain("f")));
  await showTab(page, "Your version");
  await page.getByRole("button", { name: "Start from before" }).click();
  const own = page.getByRole("textbox", { name: "Your version" });
  await expect(own).toContainText("add i32 %a, 1");
  await own.fill(plain("f").replace("add i32 %a, 1", "sub i32 %a, -1"));
  await expect(page.getByTestId("own")).toContainText("agreed on");
  await own.fill(plain("f").replace("add", "or"));
  await expect(page.getByTestId("own")).toContainText("differs");
  expect(decode(await copyLink(page)).setup.after).toContain("or i32");
  await own.fill(plain("f").replace("add", "addd"));
  await expect(page.getByTestId("own").locator("p.bad")).toContainText("addd");
});

test("a kernel is checked at the work-group size that the user sets", async ({ page }) => {
  const kernel = read("tests/browser/fixtures/kernel.ll");
  await open(page, link(kernel, "subcfg-formation", { tab: "check" }));
  await page.getByLabel("Work-group size along x").fill("6");
  await expect(page.getByRole("row", { name: "Stores" }).getByRole("cell").first()).toHaveText("6");
  expect(decode(await copyLink(page)).setup.group_size).toEqual([6, 1, 1]);
});

test("one click runs the input on which the two sides differ", async ({ page }) => {
  const text = read("www/lessons/15-swapped-subtraction/input.ll");
  await open(page, link(text, "scalarize-vector-iv<rules=upstream>", { tab: "check" }));
  await page.getByRole("button", { name: "Run this input" }).click();
  const outcomes = page.getByRole("row", { name: "Outcome" }).getByRole("cell");
  await expect(outcomes).toHaveText(["returns 382", "returns 49"]);
});

test("agreement says how many inputs did not count", async ({ page }) => {
  // With a stride of 0, all work-items store to one place.
  const racy = read("tests/browser/fixtures/kernel.ll")
    .replace("%out) {", "%out, i8 %n) {")
    .replace(
      / {2}%slot = (.*)%id/,
      "  %wide = zext i8 %n to i64\n  %at = mul i64 %id, %wide\n  %slot = $1%at",
    );
  await open(page, link(racy, "subcfg-formation", { tab: "check" }));
  await expect(page.getByTestId("check")).toContainText(/agreed on.*did not count/);
});
