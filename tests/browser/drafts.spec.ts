// The user's text is never lost.
import { constants, deflateRawSync } from "node:zlib";
import {
  choose,
  copyLink,
  decode,
  editor,
  expect,
  link,
  open,
  paste,
  plain,
  read,
  saved,
  test,
} from "./support.ts";

async function write(page, name: string): Promise<void> {
  await paste(page, plain(name));
  await expect(page.getByTestId("diff")).toContainText(`@${name}`);
  await saved(page);
}

test("a draft survives a reload and opens in a new tab", async ({ page, context }) => {
  await open(page);
  await page.getByRole("switch", { name: "dce" }).click();
  await write(page, "mine");
  await page.reload();
  const other = await context.newPage();
  await open(other);
  for (const each of [page, other]) {
    await expect(editor(each)).toContainText("@mine");
    await expect(each.getByRole("switch", { name: "dce" })).not.toBeChecked();
  }
});

test("a long draft is stored whole", async ({ page }) => {
  const text = `${plain("long")}${"; padding padding padding\n".repeat(40_000)}`;
  await open(page);
  await paste(page, text);
  await saved(page);
  await page.reload();
  expect(decode(await copyLink(page)).text === text).toBe(true);
});

test("a lesson, a link and a file leave the draft to be got back", async ({ page }) => {
  await open(page);
  await write(page, "mine");
  const openers = [
    () => choose(page, /^Lesson/, "Seven loads"),
    () => page.goto(`./${link(plain("linked"))}`),
    () =>
      page
        .locator("#file")
        .setInputFiles({ name: "a.ll", mimeType: "text/plain", buffer: Buffer.from(plain("filed")) }),
  ];
  for (const opener of openers) {
    await opener();
    await expect(editor(page)).not.toContainText("@mine");
    await write(page, "other");
    await choose(page, "Drafts", "@mine");
    await expect(editor(page)).toContainText("@mine");
  }
});

test("Back and Forward move between texts, edits included", async ({ page }) => {
  await open(page);
  await write(page, "mine");
  await page.goto(`./${link(plain("linked"))}`);
  await expect(editor(page)).toContainText("@linked");
  await write(page, "edited");
  await page.goBack();
  await expect(editor(page)).toContainText("@mine");
  await page.goForward();
  await expect(editor(page)).toContainText("@edited");
});

test("two tabs on one draft keep both texts", async ({ page, context }) => {
  await open(page);
  await write(page, "shared");
  const other = await context.newPage();
  await open(other);
  await write(other, "second");
  await write(page, "first");
  await Promise.all([page.reload(), other.reload()]);
  await expect(editor(page)).toContainText("@first");
  await expect(editor(other)).toContainText("@second");
});

test("deleting a draft takes two presses", async ({ page }) => {
  await open(page);
  await write(page, "doomed");
  await choose(page, /^Lesson/, "Seven loads");
  await page.getByRole("button", { name: "Drafts" }).click();
  await page.getByRole("button", { name: /^Delete: @doomed/ }).click();
  await page.getByRole("button", { name: /^Delete for good: @doomed/ }).click();
  await expect(page.locator(":popover-open")).not.toContainText("@doomed");
});

test("a draft that another tab has open cannot be deleted", async ({ page, context }) => {
  await open(page);
  await write(page, "mine");
  const other = await context.newPage();
  await open(other);
  await other.getByRole("button", { name: "Drafts" }).click();
  await other.getByRole("button", { name: /^Delete: @mine/ }).click();
  await other.getByRole("button", { name: /^Delete for good/ }).click();
  await expect(other.getByRole("alert")).toContainText("another tab");
  await page.reload();
  await expect(editor(page)).toContainText("@mine");
});

const BROKEN_STORAGE = {
  full: () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("The quota has been exceeded.", "QuotaExceededError");
    };
  },
  blocked: () => {
    const refuse = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
    Object.defineProperties(window, { indexedDB: { get: refuse }, localStorage: { get: refuse } });
  },
};

for (const [state, breakStorage] of Object.entries(BROKEN_STORAGE)) {
  test(`with storage ${state} the page works, says so, and asks before the text goes`, async ({ page }) => {
    await page.addInitScript(breakStorage);
    await open(page);
    await paste(page, plain("mine"));
    await expect(page.getByTestId("diff")).toContainText("@mine");
    await expect(page.getByRole("alert")).toContainText("not being saved");
    expect(await page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true })))).toBe(
      false,
    );

    const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
    await choose(page, /^Lesson/, "Seven loads");
    await asked;
    await expect(editor(page)).toContainText("@mine");
  });
}

/** It inflates to 1.4 GB, which is about the most that fits in an address that Chromium opens. */
function bomb(): string {
  const piece = deflateRawSync(Buffer.alloc(16e6, " "), { finishFlush: constants.Z_FULL_FLUSH });
  const zlibHeader = Buffer.of(0x78, 0x9c);
  return `#v1.${Buffer.concat([zlibHeader, ...Array(88).fill(piece)]).toString("base64url")}`;
}

const BAD_LINKS = {
  "cut off": () => link(plain("f")).slice(0, -9),
  "needs a newer oword": () => "#v99.abc",
  "limit of 64 MB": bomb,
};

for (const [words, fragment] of Object.entries(BAD_LINKS)) {
  test(`a bad link says "${words}" and leaves the draft`, async ({ page, context }) => {
    await open(page);
    await write(page, "mine");
    for (const each of [page, await context.newPage()]) {
      await each.goto(`./${fragment()}`);
      await expect(each.getByRole("alert")).toContainText(words);
      await expect(editor(each)).toContainText("@mine");
    }
  });
}

// These fixtures are what users have stored. They must open in every release, so never regenerate them.
test.describe("format 1", () => {
  async function expectWhole(page): Promise<void> {
    const stored = decode(read("tests/browser/fixtures/link-v1.txt").trim());
    await expect(page.getByTestId("note")).toContainText("Größe 🦀");
    await expect(page.getByLabel("Left side")).toContainText("%block0");
    await expect(page.getByRole("tab", { selected: true })).toContainText("Remarks");
    expect(decode(await copyLink(page))).toMatchObject(stored);
  }

  test("a link opens whole", async ({ page }) => {
    await open(page, read("tests/browser/fixtures/link-v1.txt").trim());
    await expectWhole(page);
  });

  test("a draft opens whole", async ({ page }) => {
    await open(page);
    await page.evaluate(
      async (entries) => {
        const opening = indexedDB.open("oword");
        await new Promise((done) => opening.addEventListener("success", done));
        const writing = opening.result.transaction("drafts", "readwrite");
        for (const [key, value] of Object.entries(entries)) {
          writing.objectStore("drafts").put(value, key);
        }
        await new Promise((done) => writing.addEventListener("complete", done));
      },
      JSON.parse(read("tests/browser/fixtures/draft-v1.json")),
    );
    await choose(page, "Drafts", "@energy");
    await expectWhole(page);
  });
});
