// The main job: paste IR, set passes, and read the changes.
import {
  card,
  choose,
  copyLink,
  decode,
  editor,
  expect,
  link,
  open,
  PARTICLE,
  paste,
  plain,
  read,
  showTab,
  test,
} from "./support.ts";

const names = (page) => page.locator(".pass .name").allTextContents();

test("it opens on a working example", async ({ page }) => {
  await open(page);
  await expect(editor(page)).toContainText("@energy");
  await expect(page.getByTestId("diff")).toContainText("load <16 x float>");
  await expect(page.getByTestId("picture")).toContainText("OWORD");
  await expect(page.getByTestId("verdict")).toContainText("agreed on");
});

test("ISPC output follows the threshold and the switch, and its link restores it", async ({
  page,
  browser,
}) => {
  const text = read("tests/cases/xe-gather-coalesce/ispc-sphere.ll");
  await open(page, link(""));
  await paste(page, text);
  const [diff, picture] = [page.getByTestId("diff"), page.getByTestId("picture")];
  await expect(diff).toContainText("%block0");
  const coalesced = await picture.innerText();

  await page.getByRole("slider", { name: "threshold" }).fill("16");
  await expect(diff).not.toContainText("%block0");
  await expect(picture).not.toHaveText(coalesced, { useInnerText: true });
  await page.getByRole("slider", { name: "threshold" }).fill("-4");
  await expect(diff).toContainText("%block0");

  await page.getByRole("switch", { name: "xe-gather-coalesce" }).click();
  await expect(diff).not.toContainText("%block0");
  await expect(picture).not.toContainText("OWORD");
  await page.getByRole("switch", { name: "xe-gather-coalesce" }).click();
  await card(page, "xe-gather-coalesce").locator(".name").click();
  await page.getByRole("button", { name: "side by side" }).click();
  await showTab(page, "Remarks");

  const url = await copyLink(page);
  expect(decode(url).text).toBe(text);
  const fresh = await browser.newPage();
  await fresh.goto(url);
  await expect(fresh.getByTestId("diff")).toContainText("After xe-gather-coalesce");
  await expect(fresh.getByTestId("diff")).toContainText("%block0");
  await expect(fresh.getByRole("slider", { name: "threshold" })).toHaveValue("-4");
  await expect(fresh.getByRole("tab", { selected: true })).toContainText("Remarks");
  await fresh.close();
});

test("while the text is broken the last result stays, dimmed, and the error is underlined", async ({
  page,
}) => {
  await open(page, link(PARTICLE));
  await editor(page).getByText("ret", { exact: true }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("x");
  await expect(editor(page).locator(".cm-lintRange-error")).toHaveText("%energyx");
  await expect(page.locator(".problems")).toContainText("line 23");
  await expect(page.getByTestId("diff")).toHaveClass(/stale/);
  await expect(page.getByTestId("diff")).toContainText("%block0");

  await page.keyboard.press("ControlOrMeta+z");
  await expect(page.getByTestId("status")).toHaveText("no errors");
  await expect(page.getByTestId("diff")).not.toHaveClass(/stale/);
});

test("edits after non-ASCII text reach the engine at the right place", async ({ page }) => {
  await open(page, link(`; größe 🦀🦀\n${plain('"名前🦀"')}`));
  await editor(page).getByText("add").click();
  await page.keyboard.press("End");
  await page.keyboard.type("23 ; é🦀");
  await expect(page.getByTestId("diff")).toContainText("add i32 %a, 123");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.type("ad");
  await expect(editor(page).locator(".cm-lintRange-error")).toHaveText("%bad");
});

test("the function on view follows the caret and the picker, whatever is wrong elsewhere", async ({
  page,
}) => {
  await open(
    page,
    link(`${plain("first")}${plain("broken").replace("%b\n}", "%c\n}")}${PARTICLE}`, undefined, {
      function: "first",
    }),
  );
  await expect(page.getByTestId("status")).toContainText("1 error");
  await expect(page.getByTestId("diff")).toContainText("@first");

  await editor(page).getByText("%y.p").first().click();
  await expect(page.getByTestId("diff")).toContainText("%block0");

  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.locator(":popover-open .item")).toHaveText([
    /@first$/,
    /@broken.*error/,
    /@energy.*changed/,
  ]);
  await page.keyboard.type("FIR");
  await page.keyboard.press("Enter");
  await expect(page.getByTestId("diff")).toContainText("@first");
});

test("the function that was chosen for the user stays on view when its pass is switched off", async ({
  page,
}) => {
  await open(page, link(plain("first") + PARTICLE, "xe-gather-coalesce"));
  await page.getByRole("switch").click();
  await expect(page.getByTestId("diff")).toContainText("no change");
  await expect(page.getByTestId("diff")).toContainText("@energy");
});

test("passes are reordered, removed and added", async ({ page }) => {
  await open(page, link(PARTICLE, "xe-gather-coalesce,widen-switch,dce"));
  await expect(page.getByTestId("diff").locator(".line-removed", { hasText: "%y.p =" })).toBeVisible();
  await card(page, "dce").locator(".grip").focus();
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  expect(await names(page)).toEqual(["dce", "xe-gather-coalesce", "widen-switch"]);
  await expect(page.getByTestId("diff").locator(".line-removed", { hasText: "%y.p =" })).toHaveCount(0);

  await card(page, "dce").locator(".grip").dragTo(card(page, "widen-switch"));
  await card(page, "widen-switch").locator(".name").click();
  await page.getByRole("button", { name: "Remove" }).click();
  await choose(page, "Add a pass", "mem2reg");
  expect(await names(page)).toEqual(["mem2reg", "xe-gather-coalesce", "dce"]);
});

test("changes are shown for one pass or all, in three layouts", async ({ page }) => {
  await open(page, link(PARTICLE));
  const diff = page.getByTestId("diff");
  await expect(diff.locator(".changed-word").first()).toBeVisible();
  await expect(diff.locator(".sign-gutter .line-added").first()).toContainText("+");
  await choose(page, /^Stage/, "dce");
  await expect(diff).toContainText("Before dce");
  await expect(diff.locator(".line-added")).toHaveCount(0);
  await page.getByRole("button", { name: "Previous pass" }).click();

  await page.getByRole("button", { name: "side by side" }).click();
  await expect(diff.locator(".strip")).toHaveText(["Before xe-gather-coalesce", "After xe-gather-coalesce"]);
  await expect(diff.getByLabel("Left side")).not.toContainText("extractelement");
  await expect(diff.getByLabel("Right side")).toContainText("extractelement");
  await page.getByRole("button", { name: "output", exact: true }).click();
  await expect(diff).not.toContainText("load float");
});

test("unchanged stretches fold, and open on a click", async ({ page }) => {
  const chain = Array.from({ length: 30 }, (_, n) => `  %v${n + 1} = add i32 %v${n}, 1\n`).join("");
  await open(page, link(`define i32 @f(i32 %v0) {\n${chain}  %dead = add i32 %v0, 2\n  ret i32 %v30\n}`));
  await expect(page.getByTestId("diff")).not.toContainText("%v5 =");
  await page.getByText("27 unchanged lines").click();
  await expect(page.getByTestId("diff")).toContainText("%v5 =");
});

test("debug information can be hidden", async ({ page }) => {
  await open(page, link(read("tests/corpus/pasted/dump_debug_records.txt")));
  await expect(page.getByTestId("diff")).toContainText("!dbg");
  await page.getByRole("button", { name: "Hide debug info" }).click();
  await expect(page.getByTestId("diff")).not.toContainText("dbg");
});

test("one selection links input, changes and remarks", async ({ page }) => {
  await open(page, link(PARTICLE, undefined, { tab: "remarks" }));
  const lit = (pane: string) => page.getByTestId(pane).locator(".line-lit");
  await editor(page).locator(".cm-line", { hasText: "%vx = load" }).hover();
  await expect(lit("diff").filter({ hasText: "%vx = " })).toHaveCount(2);
  await expect(lit("diff").filter({ hasText: "%y = " })).toHaveCount(0);
  await expect(page.locator(".remarks .lit")).toContainText("line 9");

  await page.getByTestId("diff").locator(".cm-line", { hasText: "%y = extractelement" }).hover();
  await expect(lit("input")).toHaveText([/%y = load/]);
  await page.locator(".remarks li", { hasText: "line 7" }).first().hover();
  await expect(lit("input").filter({ hasText: "%z = load" })).toHaveCount(1);
});

test("a remark's offer sets a knob", async ({ page }) => {
  await open(page, link(read("tests/cases/xe-gather-coalesce/index-add-not-matched.ll")));
  await page.getByRole("button", { name: "Set reach=extended" }).first().click();
  await expect(page.getByTestId("diff")).toContainText("%block0");
});

test("a remark's offer switches mem2reg on", async ({ page }) => {
  await open(page, link(read("tests/browser/fixtures/unoptimised.ll")));
  await page.getByRole("button", { name: "Switch mem2reg on" }).first().click();
  await expect(page.getByRole("switch", { name: "mem2reg" })).toBeChecked();
  await expect(page.getByTestId("diff")).toContainText("%block0");
});

test("Compare shows both sides, and the link keeps the pinned one", async ({ page, browser }) => {
  await open(page, link(PARTICLE));
  await page.getByRole("button", { name: "Compare" }).click();
  await page.getByRole("slider", { name: "threshold" }).fill("9");
  const fresh = await browser.newPage();
  await fresh.goto(await copyLink(page));
  for (const each of [page, fresh]) {
    await expect(each.getByLabel("Left side").locator(".line-removed").first()).toContainText("%block0");
    await expect(each.getByLabel("Right side")).toContainText("load float");
    await expect(each.getByRole("region", { name: "Pinned: threshold=0" })).toContainText(
      "2 memory operations · 128 bytes moved for 28 needed",
    );
    await expect(each.getByRole("region", { name: "Now: threshold=9" })).toContainText(
      "7 memory operations · 28 bytes moved for 28 needed",
    );
  }
  await fresh.close();
});

test("the editing keys work, also on text that is not drawn", async ({ page }) => {
  const filler = "; filler\n".repeat(5000);
  await open(page, link(`${filler}  one two🦀\nthree`));
  async function after(keys: string): Promise<string> {
    for (const key of keys.split(" ")) {
      await editor(page).press(key.replace("Mod", "ControlOrMeta"));
    }
    return decode(await copyLink(page)).text.replace(filler, "…");
  }
  expect(await after("Mod+End Home Backspace Backspace Delete")).toBe("…  one twohree");
  expect(await after("Enter x Mod+/")).toBe("…  one two\n  ; xhree");
  expect(await after("End Shift+ArrowLeft Delete Alt+ArrowUp")).toBe("…  ; xhre\n  one two");
  expect(await after("Home Shift+Mod+Home Backspace")).toBe("; xhre\n  one two");
  expect(await after("Mod+z")).toBe("…  ; xhre\n  one two");
  expect(await after("Mod+a Delete")).toBe("");
});
