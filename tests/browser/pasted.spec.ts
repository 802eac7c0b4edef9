// What people paste or open, with the outcomes of tests/corpus/pasted/README.md.
import { join } from "node:path";
import { editor, expect, link, open, PARTICLE, paste, plain, ROOT, read, test } from "./support.ts";

const FOLDER = "tests/corpus/pasted";

test("every pasted form has its outcome", async ({ page }) => {
  const forms = [...read(`${FOLDER}/README.md`).matchAll(/^\| `(\S+)` \|.*\| \*\*(.+?)\*\* \|/gm)];
  expect(forms.length).toBeGreaterThan(30);
  const [problems, status, diff] = [
    page.locator(".problems"),
    page.getByTestId("status"),
    page.getByTestId("diff"),
  ];
  await open(page, link(""));
  for (const [, file, outcome] of forms) {
    await test.step(`${file}: ${outcome}`, async () => {
      await page
        .locator("#file")
        .setInputFiles({ name: "reset.ll", mimeType: "text/plain", buffer: Buffer.from(plain("reset")) });
      await expect(diff).toContainText("@reset");
      await page.locator("#file").setInputFiles(join(ROOT, FOLDER, file));
      const explanation = { "utf16.ll": /UTF-16/, "mistake_bitcode.bc": /llvm-dis/ }[file];
      if (explanation) {
        await expect(page.getByRole("alert")).toContainText(explanation);
        return;
      }
      await expect(diff).not.toContainText("@reset");
      if (outcome === "not IR" || outcome === "error") {
        await expect(problems).toContainText(outcome === "error" ? "@gcd" : /emit-llvm|llvm-dis/);
      } else if (file === "dump_loop.txt") {
        await expect(problems).toBeVisible();
      } else {
        await expect(status).toHaveText("no errors");
        await expect(diff).toContainText("define");
        await expect(page.getByLabel("Dump on view")).toHaveCount(outcome === "dumps" ? 1 : 0);
        if (outcome !== "dumps") {
          await expect(problems).toHaveCount(outcome === "accept" ? 0 : 1);
        }
      }
    });
  }
});

test("every invalid file shows its error at a fair line", async ({ page }) => {
  const rows = read("tests/corpus/invalid/expected.tsv").trim().split("\n").slice(1);
  expect(rows.length).toBeGreaterThan(40);
  await open(page, link(""));
  for (const [file, line, , alsoFair] of rows.map((row) => row.split("\t"))) {
    await paste(page, plain("reset"));
    await expect(page.locator(".problems")).toHaveCount(0);
    await paste(page, read(`tests/corpus/invalid/${file}`));
    const fair = new RegExp(`^Error on line (${line}|${alsoFair.replaceAll(",", "|")}):`);
    await expect(page.locator(".problems li"), file).toHaveText([fair]);
    await expect(
      editor(page).locator(".cm-lintRange-error, .cm-lintPoint-error").first(),
      file,
    ).toBeAttached();
  }
});

test("the dumps of a log can be stepped through", async ({ page }) => {
  await open(page, link(read(`${FOLDER}/dump_after_all.txt`)));
  await expect(page.getByTestId("diff")).not.toContainText("alloca");
  await page.getByLabel("Dump on view").selectOption({ index: 0 });
  await expect(page.getByTestId("diff")).toContainText("alloca");
  await page.getByRole("button", { name: "Next dump" }).click();
  await expect(page.getByText(/^Dump 2 of/)).toBeVisible();
  await expect(page.getByLabel("Dump on view")).toHaveValue("1");
});

test("a dropped file opens", async ({ page }) => {
  await open(page);
  const dataTransfer = await page.evaluateHandle((text) => {
    const dragged = new DataTransfer();
    dragged.items.add(new File([text], "dropped.ll"));
    return dragged;
  }, plain("dropped"));
  await editor(page).dispatchEvent("drop", { dataTransfer });
  await expect(page.getByTestId("diff")).toContainText("@dropped");
  await expect(editor(page)).not.toContainText("@energy");
});

test("a paste over a text with the same function scrolls to that function", async ({ page }) => {
  await open(page);
  await paste(page, `${plain("energy")}${"; metadata\n".repeat(200)}`);
  await expect(page.getByTestId("diff")).toContainText("add i32");
  await expect(editor(page).getByText("@energy")).toBeInViewport();
});

test("a paste that does not read leaves no result of the text that it replaced", async ({ page }) => {
  await open(page, link(PARTICLE));
  for (const text of ["int main() { return 0; }", plain("cut").replace("}", "")]) {
    await paste(page, PARTICLE);
    await expect(page.getByTestId("verdict")).toContainText("agreed");
    await paste(page, text);
    await expect(page.getByTestId("diff")).toContainText("once the error in the input is mended");
    await expect(page.locator(".app")).not.toContainText(/agreed|@energy/);
  }
});

test("a permalink pasted over the text opens, and Back returns to the text", async ({ page }) => {
  await open(page);
  await paste(page, plain("mine"));
  await paste(page, `https://example.org/oword/${link(plain("theirs"))}\n`);
  await expect(page.getByTestId("diff")).toContainText("@theirs");
  await page.goBack();
  await expect(editor(page)).toContainText("@mine");
});
