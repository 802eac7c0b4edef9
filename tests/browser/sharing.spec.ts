// Notes, embedding and export.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import {
  choose,
  copied,
  copyLink,
  decode,
  editor,
  expect,
  exported,
  link,
  open,
  PARTICLE,
  paste,
  plain,
  read,
  saved,
  showTab,
  test,
} from "./support.ts";

const MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>";

test("a title and a note travel with the link, as text", async ({ page, browser }) => {
  await open(page);
  await choose(page, "Export", "Share or embed");
  await page.getByLabel("Title").fill(MARKUP);
  await page.getByLabel("Note, shown").fill(`[a](https://example.org)\n${MARKUP}`);
  const fresh = await browser.newPage();
  await fresh.goto(await page.getByRole("textbox", { name: "Link", exact: true }).inputValue());
  await expect(fresh.getByTestId("note").getByRole("heading")).toHaveText(MARKUP);
  await expect(fresh.getByTestId("note")).toContainText("[a](https://example.org)");
  await expect(fresh.getByTestId("note").locator("img, script, a")).toHaveCount(0);
  await expect(fresh).toHaveTitle(`@energy · ${MARKUP} · oword`);
  expect(await page.getByLabel("Snippet to embed").inputValue()).toContain('title="&lt;img');
  await fresh.getByTestId("note").getByRole("heading").click();
  await expect(fresh.getByText("example.org")).toBeHidden();
  await fresh.close();
});

test("markup in names, strings and comments stays text, in the page and in exports", async ({ page }) => {
  const text = PARTICLE.replace("@energy", `@"${MARKUP}"`).replace(/%(p|x)\b(?!\.)/g, `%"$1${MARKUP}"`);
  const string = `@s = constant [${MARKUP.length} x i8] c"${MARKUP}"`;
  const whole = `${string}\n${text.replace("  ret", `  store ptr @s, ptr @s ; ${MARKUP}\n  ret`)}; \`\`\`\n`;
  await open(page, link(whole, undefined, { note: `\`\`\`\n${MARKUP}` }));
  await expect(page.getByTestId("picture")).toContainText("<img");
  const svg = (await exported(page, "Picture as SVG")).toString();
  expect(svg).toContain("&lt;img");
  expect(svg).not.toMatch(/<img|<script/);
  const markdown = (await exported(page, "Markdown")).toString();
  expect(markdown.replace(/^(`{3,})\w+\n[\s\S]*?\n\1$/gm, "")).not.toContain("<");
  expect(markdown).toContain(string);
  expect((await exported(page, "Download the output")).toString()).toContain(string);
  expect((await exported(page, "as a patch")).toString()).toContain(`+  %"x${MARKUP}" = extractelement`);
  for (const tab of ["Control flow", "Remarks", "Check", "Run"]) {
    await showTab(page, tab);
    await expect(page.getByRole("tabpanel")).not.toContainText(/(Checking|Running|graph)…/);
    await expect(page.locator("body img[src=x], body script")).toHaveCount(0);
  }
});

test("names in any script, and control characters, make a well-formed picture", async ({ page }) => {
  await open(
    page,
    link(PARTICLE.replace(/%x\b/g, '%"größe🦀"').replace(/%y\b(?!\.)/g, '%"\x01\uffff"'), undefined, {
      title: "\x01\uffff",
    }),
  );
  await expect(page.getByTestId("picture")).toContainText("OWORD");
  const name = await page.locator(".drawing text.name").first().textContent();
  expect((await exported(page, "Picture as SVG")).toString()).toContain(name);
  expect((await exported(page, "Picture as PNG")).subarray(1, 4).toString()).toBe("PNG");
});

test("an export that cannot be made says so", async ({ page }) => {
  await open(page, link(PARTICLE));
  await page.getByLabel("Exact value").fill("99999999999");
  await expect(page.getByRole("alert")).toContainText("There is no result");
  await choose(page, "Export", "Download the output");
  await expect(page.getByRole("alert").last()).toContainText("Nothing was exported");
});

test("the snippet embeds a live page that leaves drafts alone", async ({ page, context, baseURL }) => {
  await open(page);
  await choose(page, "Export", "Share or embed");
  const snippet = await copied(page, () => page.getByRole("button", { name: "Copy the snippet" }).click());
  await page.keyboard.press("Escape");
  await paste(page, plain("mine"));
  await saved(page);

  const course = await context.newPage();
  await course.route("**/course.html", (route) => route.fulfill({ contentType: "text/html", body: snippet }));
  await course.goto(`${baseURL}course.html`);
  const frame = course.frameLocator("iframe");
  await expect(frame.getByTestId("diff")).toContainText("%block0");
  await expect(frame.getByRole("button", { name: "Drafts" })).toHaveCount(0);
  await expect(frame.getByRole("switch", { name: "mem2reg" })).toBeHidden();
  await frame.getByTestId("input").locator(".cm-content").fill(plain("embedded"));
  await expect(frame.getByTestId("diff")).toContainText("@embedded");

  const opened = context.waitForEvent("page");
  await frame.getByRole("button", { name: "Open in the playground" }).click();
  const playground = await opened;
  await expect(editor(playground)).toContainText("@embedded");
  await expect(playground.getByRole("switch", { name: "mem2reg" })).not.toBeChecked();
  await playground.getByRole("button", { name: "Drafts" }).click();
  await expect(playground.locator(":popover-open .item")).toHaveCount(1);
  await playground.locator(":popover-open .item").click();
  await expect(editor(playground)).toContainText("@mine");
});

test("pictures export as SVG that stands alone, and as PNG", async ({ page, context }) => {
  await open(page, link(PARTICLE));
  for (const [tab, words] of [
    ["Block loads", "OWORD"],
    ["Control flow", "ret"],
  ]) {
    await showTab(page, tab);
    await expect(page.getByRole("tabpanel").locator("svg").first()).toBeVisible();
    const svg = (await exported(page, "Picture as SVG")).toString();
    expect(svg).not.toMatch(/var\(|href="[^#]/);
    const viewer = await context.newPage();
    await viewer.goto(`data:image/svg+xml,${encodeURIComponent(svg)}`);
    expect(await viewer.evaluate(() => document.documentElement.textContent)).toContain(words);
    await expect(viewer.locator("parsererror")).toHaveCount(0);
    await viewer.close();

    const png = await exported(page, "Picture as PNG");
    expect(png.subarray(1, 4).toString()).toBe("PNG");
    expect(png.readUInt32BE(16)).toBe(2 * Number(svg.match(/^<svg[^>]* width="(\d+)"/)[1]));
  }
});

test("the patch turns the input into the output", async ({ page }, info) => {
  const text = plain("before") + PARTICLE;
  await open(page, link(text));
  const output = await copied(page, () => choose(page, "Export", "Copy the output"));
  expect(output).toContain("load <16 x float>");
  expect((await exported(page, "Download the output")).toString()).toBe(output);
  writeFileSync(info.outputPath("input.ll"), text);
  execFileSync("patch", [info.outputPath("input.ll")], { input: await exported(page, "as a patch") });
  expect(readFileSync(info.outputPath("input.ll"), "utf8")).toBe(output);
});

test("the Markdown report has the input, the changes, the check and a link", async ({ page }) => {
  await open(page, link(PARTICLE));
  const report = (await exported(page, "Markdown")).toString();
  expect(report).toMatch(
    /agreed on.*--passes 'xe-gather-coalesce<.*```llvm.*@energy.*```diff.*\n\+ +%block0/s,
  );
  expect(decode(report.match(/\((http\S+)\)/)[1]).text).toContain("@energy");
});

test("the report of a miscompile leads with it, and says how to get it from LLVM", async ({ page }) => {
  await open(page, link(read("www/lessons/14-swapped-shift/input.ll"), "mve-gather-scatter<rules=upstream>"));
  const report = (await exported(page, "Markdown")).toString();
  expect(report).toMatch(
    /^## Wrong code.*differs on this input.*\nopt-22 .* in\.ll -o out\.ll.*\[push-shl-swapped\]/s,
  );
  expect(report).toMatch(/\n {2}%src = .*\nBefore: .*\nAfter: .*\nAt fault: /s);
  await page.getByTestId("picture").getByRole("button", { name: "it is wrong" }).click();
  await expect(page.getByTestId("counterexample")).toBeVisible();
});

test("with your own version on view, the verdict and the report are about that", async ({ page }) => {
  const after = `${"; far above\n".repeat(200)}${PARTICLE.replace("fmul", "fsub")}`;
  await open(page, link(PARTICLE, undefined, { tab: "own", after }));
  await expect(page.getByTestId("verdict")).toContainText("Your version differs");
  await expect(page.getByTestId("own").locator(".line-lit")).toBeInViewport();
  const report = (await exported(page, "Markdown")).toString();
  expect(report).toMatch(
    /^## Wrong code.*differs on this input.*oword check in.ll out.ll.*### out.ll.*fsub/s,
  );
  expect(report).not.toContain("agreed");
});

test("the report on a compiler's output gives the command of LLVM's pass", async ({ page }) => {
  const text = read("www/lessons/14-swapped-shift/input.ll");
  const after = text.replace("shl nuw <4", "lshr <4");
  await open(page, link(text, "mve-gather-scatter", { tab: "own", after }));
  await expect(page.getByTestId("verdict")).toContainText("Your version differs");
  expect((await exported(page, "Markdown")).toString()).toMatch(/came from LLVM.*\nopt-22 .*### in\.ll/s);
});

test("the exported picture of a wrong rewrite says so, and no line crosses its caption", async ({ page }) => {
  const text = read("tests/cases/xe-gather-coalesce/over-read-vec3.ll");
  await open(page, link(text, "xe-gather-coalesce<rules=upstream>"));
  await expect(page.getByTestId("picture")).toContainText("the object ends at 12");
  const caption = await page.locator(".drawing text", { hasText: "%block0" }).boundingBox();
  const middle = caption.y + caption.height / 2;
  const lines = await page
    .locator(".drawing .limit")
    .evaluateAll((all) => all.map((line) => line.getBoundingClientRect().toJSON()));
  expect(lines.map(({ top, bottom }) => top < middle && middle < bottom)).toEqual([false, false]);
  expect((await exported(page, "Picture as SVG")).toString()).toContain("found this rewrite wrong");
});

test("an exported comparison names its sides and their verdicts, and is wider than tall", async ({
  page,
}) => {
  await open(page, link(PARTICLE, undefined, { title: "Week 3" }));
  await page.getByRole("button", { name: "Compare" }).click();
  await page.getByRole("slider", { name: "threshold" }).fill("9");
  await expect(page.getByTestId("picture")).toContainText(/coalesced.*left alone/);
  const svg = (await exported(page, "Picture as SVG")).toString();
  expect(svg).toMatch(/@energy · Week 3.*Pinned: threshold=0.*coalesced: .*Now: threshold=9.*left alone: /);
  const [, width, height] = svg.match(/^<svg[^>]* width="(\d+)" height="(\d+)"/).map(Number);
  expect(width).toBeGreaterThan(height);
});

test("an embed in a column shows code of full width above a whole picture", async ({ page }) => {
  await page.setViewportSize({ width: 800, height: 720 });
  await open(page, `?embed${link(PARTICLE, undefined, { title: "Week 3", note: "Count\nthe loads." })}`);
  expect((await page.getByTestId("input").boundingBox()).width).toBe(800);
  await page.getByRole("button", { name: "Passes", exact: true }).click();
  await page.getByRole("slider", { name: "threshold" }).fill("9");
  await expect(page.getByTestId("picture")).toContainText("Refused plan");
  await expect(page.locator(".drawing").first()).toBeInViewport({ ratio: 1 });
  await page.goto("./?embed#lesson=01-seven-loads");
  await expect(page.getByTestId("picture")).toContainText("coalesced");
});

test("a long link is flagged, with a shorter one for the function on view", async ({ page }) => {
  const others = read("tests/corpus/compilers/c.O2.ll");
  await open(page, link(others + PARTICLE, undefined, { function: "energy" }));
  const whole = await copyLink(page);
  await expect(page.getByRole("alert")).toContainText(`${whole.length} characters`);
  const short = await copied(page, () => page.getByRole("button", { name: "only this function" }).click());
  expect(short.length).toBeLessThan(2000);
  expect(decode(short).text.match(/^define/gm)).toHaveLength(1);
  await choose(page, "Export", "Share or embed");
  const snippet = await copied(page, () => page.getByRole("button", { name: "a snippet with only" }).click());
  expect(snippet).toContain(short.split("#")[1]);
  await page.goto(short);
  await expect(page.getByTestId("diff")).toContainText("%block0");
});
