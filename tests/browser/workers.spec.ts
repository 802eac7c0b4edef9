// The page outlives its engine.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { editor, expect, link, open, paste, plain, saved, test } from "./support.ts";

/** Makes every worker run `sabotage` first on any command that mentions `@cursed`. */
async function curse(context, sabotage: string): Promise<void> {
  await context.route("**/worker.js", async (route) => {
    const script = readFileSync(
      join(process.env.OWORD_SITE, new URL(route.request().url()).pathname),
      "utf8",
    );
    const trap = `self.addEventListener("message", ({ data }) => { if (JSON.stringify(data).includes("@cursed")) { ${sabotage} } });`;
    await route.fulfill({ contentType: "text/javascript", body: trap + script });
  });
}

async function expectRecovery(page): Promise<void> {
  await expect(editor(page)).toContainText("@cursed");
  await paste(page, plain("healthy"));
  await expect(page.getByTestId("diff")).toContainText("@healthy");
  await expect(page.getByRole("alert")).toHaveCount(0);
}

test.describe(() => {
  test.use({ expectedErrors: /out of luck/ });

  test("a worker that dies in mid-run is replaced", async ({ page, context }) => {
    await curse(context, `throw new Error("out of luck");`);
    await open(page, link(plain("f")));
    await paste(page, plain("cursed"));
    await expect(page.getByRole("alert")).toContainText("out of luck");
    await expectRecovery(page);
  });
});

test("a hanging run shows progress and can be cancelled, also when it is the draft's", async ({
  page,
  context,
}) => {
  await curse(context, "for (;;) {}");
  await open(page, link(plain("f")));
  await paste(page, plain("cursed"));
  await saved(page);
  await page.reload();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("alert")).toContainText("cancelled");
  await expectRecovery(page);
});

test("typing goes on during a hang, and ends it", async ({ page, context }) => {
  await curse(context, "for (;;) {}");
  await open(page, link(plain("f")));
  await paste(page, plain("cursed"));
  await expectRecovery(page);
});

test("a worker that never answers is stopped at the deadline", async ({ page, context }) => {
  await curse(context, "for (;;) {}");
  await page.clock.install();
  await open(page, link(plain("f")));
  await paste(page, plain("cursed"));
  await expect(page.getByRole("progressbar")).toBeVisible();
  await page.clock.runFor(30_000);
  await expect(page.getByRole("alert")).toContainText("stopped after 30 seconds");
  await expectRecovery(page);
});

test("an edit to a large module sends the worker only the edit, and draws only what is in sight", async ({
  page,
}) => {
  const module = Array.from({ length: 600 }, (_, index) => plain(`f${index}`)).join("");
  await open(page, link(module, "dce", { function: "f500" }));
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      globalThis.longest = Math.max(globalThis.longest ?? 0, JSON.stringify(message).length);
      post.call(this, message);
    };
  });
  await editor(page).locator(".cm-line", { hasText: "@f501(" }).click();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("End");
  await page.keyboard.type("7");
  await expect(page.getByTestId("diff")).toContainText("add i32 %a, 17");
  expect(await page.evaluate(() => globalThis.longest)).toBeLessThan(1000);
  expect(await editor(page).locator(".cm-line").count()).toBeLessThan(300);
});
