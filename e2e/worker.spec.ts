import { expect, test } from "./support/playground";
import { TWO_FUNCTIONS } from "./support/programs";

test("a dead worker is reported and replaced, and the text and the place are kept", async ({ app, page }) => {
  await app.paste(TWO_FUNCTIONS);
  await app.chooseFunction("second");
  await app.goTo("constfold");
  await app.crash();
  await expect(page.getByRole("alert")).toContainText(/crashed.*staged crash.*restarted/);
  await app.settled();
  await expect(app.editor).toContainText("@second");
  await expect(app.step).toHaveText("constfold +1 -2");
  await app.goTo("Input");
  await expect(app.rows("same").filter({ hasText: "%five = add" })).toHaveCount(1);
});

test("a worker that hangs is ended by Cancel", async ({ app, page }) => {
  const worker = page.workers()[0];
  await worker.evaluate(() => {
    self.postMessage = () => {
      for (;;);
    };
  });
  await app.steps.press("Home");
  await expect(page.getByRole("main")).toHaveAttribute("aria-busy", "true");
  await app.click("Cancel");
  await expect(page.getByText("Stopped before the end")).toBeVisible();
  await app.click("Run again");
  await app.goTo("mem2reg");
  await expect(app.rows("removed").first()).toContainText("alloca");
});
