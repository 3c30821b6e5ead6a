import { expect, Playground, test } from "./support/playground";
import { noise, returning } from "./support/programs";

test("typed text survives a reload, and a visit without a link", async ({ app, page }) => {
  await app.paste("define this is not IR yet");
  await page.reload();
  await expect(app.editor).toHaveText("define this is not IR yet");
  await app.visit();
  await expect(app.editor).toHaveText("define this is not IR yet");
});

test("the draft survives a link, an example and a reload", async ({ app, page }) => {
  const link = page.url();
  await app.paste(returning(41));
  await page.goto(link);
  await expect(app.functionPicker).toHaveText("@sum");
  await app.openExample("Computed twice");
  await page.reload();
  await expect(app.functionPicker).toHaveText("@twice");
  await app.click("Restore draft");
  await expect(app.editor).toContainText("ret i32 41");
  await expect(app.text).toContainText("ret i32 41");
});

test("editing an example makes a second draft, and either can be deleted", async ({ app, page }) => {
  await app.paste(returning(41));
  await app.openExample("Computed twice");
  await app.editor.pressSequentially(";;;");
  await app.visit();
  await app.click("Examples");
  const drafts = page.getByRole("button", { name: /^define/ });
  await expect(drafts).toHaveText([/@twice/, /@mine/]);
  await app.button("Delete draft").first().click();
  await drafts.click();
  await expect(app.editor).toContainText("ret i32 41");
});

test("two tabs that edit one draft keep a draft each", async ({ app, page, context }) => {
  await app.paste(returning(1));
  const other = new Playground(await context.newPage());
  await other.visit();
  await other.paste("; from the second tab");
  await page.bringToFront();
  await app.paste("; from the first tab");
  await app.visit();
  await app.click("Examples");
  await expect(page.getByRole("button", { name: /^; from/ })).toHaveText([/first/, /second/]);
});

test("a stored draft of version 1 opens", async ({ app, page }) => {
  const document = { version: 1, input: returning(6), pipeline: "cse" };
  const draft = JSON.stringify({ version: 1, id: "old", saved_at: 1_700_000_000_000, document });
  await page.evaluate(async (draft) => {
    const opening = indexedDB.open("irstep");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const transaction = opening.result.transaction("drafts", "readwrite");
    transaction.objectStore("drafts").put(draft, "old");
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  }, draft);
  await app.visit();
  await expect(app.text).toContainText("ret i32 6");
  await expect(app.pipeline).toHaveValue("cse");
});

test("a full store is reported, and neither the stored draft nor the new text is lost", async ({ page, context, baseURL }) => {
  // Chromium remembers how much room it found, so the quota is set before it looks.
  const browser = await context.newCDPSession(page);
  await browser.send("Storage.overrideQuotaForOrigin", { origin: new URL(String(baseURL)).origin, quotaSize: 250_000 });
  const app = new Playground(page);
  await app.visit();
  await app.paste(returning(1));
  await app.paste(returning(2) + noise(9000));
  await expect(page.getByRole("alert")).toContainText("did not store your draft (QuotaExceededError");
  await page.reload();
  await expect(app.text).toContainText("ret i32 2");
  await app.visit();
  await expect(app.text).toContainText("ret i32 1");
});

test("a store that never answers does not keep the page from working", async ({ app, page }) => {
  await page.addInitScript(() => (indexedDB.open = () => ({}) as IDBOpenDBRequest));
  await app.visit();
  await app.paste(returning(5));
  await expect(page.getByRole("alert")).toContainText("the store does not answer");
  await page.reload();
  await expect(app.editor).toContainText("ret i32 5");
});

test("a blocked store is reported, and the draft lasts as long as the tab", async ({ app, page }) => {
  await page.addInitScript(() => {
    indexedDB.open = () => {
      throw new DOMException("blocked", "SecurityError");
    };
  });
  await app.visit();
  await app.paste(returning(5));
  await expect(page.getByRole("alert")).toContainText("did not store your draft (SecurityError: blocked)");
  await app.openExample("Computed twice");
  await app.click("Restore draft");
  await expect(app.editor).toContainText("ret i32 5");
});
