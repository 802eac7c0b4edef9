// Input at and past each limit, and programs that would never end.
import { editor, expect, link, open, PARTICLE, paste, plain, showTab, test } from "./support.ts";

test("nesting is read up to the limit, and refused past it", async ({ page }) => {
  const nested = (depth: number) =>
    `define void @f() {\n  %a = alloca ${"[1 x ".repeat(depth)}i8${"]".repeat(depth)}\n  ret void\n}`;
  await open(page, link(nested(250)));
  await expect(page.getByTestId("diff")).toContainText("alloca");
  await paste(page, nested(100_000));
  await expect(page.locator(".problems")).toContainText("256");
});

test("a file at the size limit opens, and one past it is refused and leaves the text", async ({ page }) => {
  test.slow();
  const openFile = (bytes: number) =>
    page.locator("#file").evaluate(
      (input: HTMLInputElement, [text, bytes]) => {
        const chosen = new DataTransfer();
        chosen.items.add(new File([text.padEnd(bytes, `;${"x".repeat(4000)}\n`)], "huge.ll"));
        input.files = chosen.files;
        input.dispatchEvent(new Event("change", { bubbles: true }));
      },
      [plain("huge"), bytes] as const,
    );
  await open(page);
  await openFile((64 << 20) + 1);
  await expect(page.getByRole("alert")).toContainText("64 MB");
  await expect(editor(page)).toContainText("@energy");
  await openFile(64 << 20);
  await expect(page.getByTestId("diff")).toContainText("@huge");
  await editor(page).press(";");
  await expect(page.locator(".problems")).toContainText("64 MB");
});

const ENDLESS = {
  "a loop": "br label %loop\nloop:\n  br label %loop",
  recursion: "call void @f(i32 %a)\n  ret void",
  "a huge alloca": "%p = alloca [1099511627776 x i8]\n  store volatile i8 0, ptr %p\n  ret void",
};

for (const [name, body] of Object.entries(ENDLESS)) {
  test(`${name} ends the check and the run with a reason`, async ({ page }) => {
    await open(page, link(`define void @f(i32 %a) {\n  %dead = add i32 %a, 1\n  ${body}\n}`, "dce"));
    await expect(page.getByTestId("verdict")).toContainText("could not tell");
    await showTab(page, "Check");
    await expect(page.getByTestId("check")).toContainText("There is no verdict");
    await showTab(page, "Run");
    await expect(page.getByRole("row", { name: "Outcome" })).toBeVisible();
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

test("a huge unroll threshold does not unroll a huge loop", async ({ page }) => {
  const loop = `define i32 @f() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 400000000
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}`;
  await open(page, link(loop, "loop-unroll<threshold=2000000000>", { tab: "remarks" }));
  await expect(page.locator(".remarks")).toContainText("declined");
});

test("a load of a megabyte does not stall the picture", async ({ page }) => {
  await open(page, link(PARTICLE.replace("  %x = ", "  %wide = load <131072 x i64>, ptr %p\n  %x = ")));
  await expect(page.locator(".card").first()).toBeVisible();
  expect(await page.locator(".drawing *").count()).toBeLessThan(20_000);
});

test("a note of megabytes does not stall the page", async ({ page }) => {
  await open(page, link(PARTICLE, undefined, { note: "word\n".repeat(2_000_000) }));
  expect((await page.getByTestId("note").locator("p").textContent()).length).toBeLessThanOrEqual(20_000);
});
