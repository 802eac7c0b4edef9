// Times the page and the JavaScript API for `cargo xtask bench`, which prints the figures beside LLVM's.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { editor, expect, open, PARTICLE, ROOT, test } from "../browser/support.ts";

const INPUTS = join(ROOT, "target/bench");
const PROBE = "  %probe = add i32 1, 2\n";

function record(name: string, samples: number[]): void {
  const median = samples.sort((a, b) => a - b)[samples.length >> 1];
  appendFileSync(join(INPUTS, "page.tsv"), `${name}\t${median}\n`);
}

/** Milliseconds from the `event` that `act` causes until each of the elements holds its text. */
async function until(page: Page, event: string, wanted: Record<string, string>, act: () => Promise<unknown>) {
  const watch = await page.evaluateHandle(
    ([event, wanted]) => ({
      elapsed: new Promise<number>((resolve) => {
        let start = 0;
        addEventListener(event, () => (start = performance.now()), { capture: true, once: true });
        const holds = ([id, text]: [string, string]) =>
          document.querySelector(`[data-testid=${id}]`)?.textContent?.includes(text);
        new MutationObserver((_, observer) => {
          if (start && Object.entries(wanted).every(holds)) {
            resolve(performance.now() - start);
            observer.disconnect();
          }
        }).observe(document.body, { subtree: true, childList: true, characterData: true });
      }),
    }),
    [event, wanted] as const,
  );
  await act();
  const elapsed = await watch.evaluate((it) => it.elapsed);
  // As between a person's keystrokes, so that one sample does not run into the next.
  await page.waitForTimeout(250);
  return elapsed;
}

/** `text` with a dead instruction, which the diff will show, in the first function after `from`. */
function withProbe(text: string, from: number): string {
  const at = text.indexOf("\n  %", text.indexOf("\ndefine ", from)) + 1;
  return text.slice(0, at) + PROBE + text.slice(at);
}

function openFile(page: Page, text: string): Promise<void> {
  return page
    .locator("#file")
    .setInputFiles({ name: "a.ll", mimeType: "text/plain", buffer: Buffer.from(text) });
}

/** Puts the caret after `word`, then times each letter typed there. */
async function typeAfter(page: Page, word: string, shownIn: string[]): Promise<number[]> {
  await editor(page).press("ControlOrMeta+f");
  await page.keyboard.type(word);
  for (const key of ["Enter", "Escape", "ArrowRight"]) await page.keyboard.press(key);
  await expect(page.getByTestId("diff")).toContainText(word);
  await page.waitForTimeout(3000);
  const samples = [];
  for (const letter of "abcdefghijklmno") {
    word += letter;
    const wanted = Object.fromEntries(shownIn.map((id) => [id, word]));
    samples.push(await until(page, "keydown", wanted, () => page.keyboard.press(letter)));
  }
  return samples;
}

for (const name of ["cpp-O0", "cpp-g"]) {
  test(`opening and editing ${name}`, async ({ browser }) => {
    const text = readFileSync(join(INPUTS, `${name}.ll`), "utf8");
    const samples = [];
    for (let round = 0; round < 5; round++) {
      const page = await browser.newPage();
      await open(page);
      await page.waitForTimeout(1000);
      samples.push(await until(page, "change", { diff: "%probe" }, () => openFile(page, withProbe(text, 0))));
      await page.close();
    }
    record(`open ${name}`, samples);

    const page = await browser.newPage();
    await open(page);
    await openFile(page, withProbe(text, text.lastIndexOf("\ndefine ") / 2));
    await page.waitForTimeout(2000);
    record(`edit ${name}`, await typeAfter(page, "%probe", ["diff"]));
    await page.close();
  });
}

test("a lesson", async ({ page }) => {
  await open(page);
  const samples: Record<string, number[]> = { slider: [], check: [] };
  const slide = (value: string) => () => page.getByRole("slider", { name: "threshold" }).fill(value);
  for (let round = 0; round < 9; round++) {
    await until(page, "input", { picture: "asks for 9" }, slide("9"));
    samples.slider.push(await until(page, "input", { picture: "asks for 1", diff: "%block0" }, slide("1")));
    await until(page, "input", { picture: "asks for 9" }, slide("9"));
    samples.check.push(await until(page, "input", { diff: "%block0", verdict: "agreed on" }, slide("1")));
  }
  record("slider lesson", samples.slider);
  record("check lesson", samples.check);

  await openFile(page, PARTICLE.replace("  %x = load", "  %probe = load float, ptr %p\n  %x = load"));
  record("edit lesson", await typeAfter(page, "%probe", ["diff", "picture"]));
});
