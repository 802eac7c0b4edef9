// What people paste or open, with the outcomes of tests/corpus/pasted/README.md.
import { join } from "node:path";
import { editor, expect, link, open, paste, plain, ROOT, read, test } from "./support.ts";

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

test("nesting is read up to the limit, and refused past it", async ({ page }) => {
  const nested = (depth: number) =>
    `define void @f() {\n  %a = alloca ${"[1 x ".repeat(depth)}i8${"]".repeat(depth)}\n  ret void\n}`;
  await open(page, link(nested(250)));
  await expect(page.getByTestId("diff")).toContainText("alloca");
  await paste(page, nested(100_000));
  await expect(page.locator(".problems")).toContainText("256");
});

test("a file past the size limit is refused, and the text stays", async ({ page }) => {
  await open(page);
  await page.locator("#file").evaluate((input: HTMLInputElement) => {
    const chosen = new DataTransfer();
    chosen.items.add(new File([new Uint8Array((64 << 20) + 1)], "huge.ll"));
    input.files = chosen.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
  await expect(page.getByRole("alert")).toContainText("64 MB");
  await expect(editor(page)).toContainText("@energy");
});
