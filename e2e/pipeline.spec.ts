import { expect, test } from "./support/playground";

test("the field completes the word at the caret", async ({ app, page }) => {
  await app.pipeline.fill("");
  await app.pipeline.pressSequentially("mem");
  await page.keyboard.press("Enter");
  await app.pipeline.pressSequentially(",fix");
  await page.keyboard.press("Tab");
  await page.keyboard.type("const");
  const completions = page.getByRole("listbox", { name: "Completions" }).getByRole("option");
  await expect(completions).toHaveText([/^constfold/, /^constprop/]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(app.pipeline).toHaveValue("mem2reg,fixpoint<10>(constprop)");
  await expect(app.steps).toContainText("constprop");
});

test("a wrong pipeline is explained, and the steps stay", async ({ app, page }) => {
  await app.setPipeline("mem2reg,nonsense");
  await expect(page.getByRole("alert")).toContainText(/column 9.*nonsense/);
  await expect(app.pipeline).toHaveAttribute("aria-invalid", "true");
  await expect(app.step).toContainText("simplifycfg");
  await app.setPipeline("mem2reg");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the picker adds, reorders and removes passes, and sets a preset", async ({ app }) => {
  await app.setPipeline("mem2reg,dce");
  await app.click("Passes");
  await app.click("Add constfold");
  await expect(app.pipeline).toHaveValue("mem2reg,dce,constfold");
  await app.click("Move constfold up");
  await app.click("Move mem2reg down");
  await app.click("Remove dce");
  await expect(app.pipeline).toHaveValue("constfold,mem2reg");
  await expect(app.steps.getByRole("option")).toHaveText([/Input/, /constfold/, /mem2reg/]);
  await app.click("Use basic");
  await expect(app.pipeline).toHaveValue("basic");
  await expect(app.steps).toContainText("Fixed point reached");
});

test("reaching the cap of a fixpoint is reported", async ({ app }) => {
  await app.setPipeline("fixpoint<1>(mem2reg)");
  await expect(app.steps).toContainText("Cap reached");
});

test("the picker keeps the rest of the text as it was typed", async ({ app }) => {
  await app.setPipeline("mem2reg,licmm,dse");
  await app.click("Passes");
  await app.click("Add dce");
  await app.click("Move licmm up");
  await app.click("Remove dse");
  await expect(app.pipeline).toHaveValue("licmm,mem2reg,dce");
  await app.click("Use basic");
  await app.click("Add dse");
  await expect(app.pipeline).toHaveValue("basic,dse");
  await app.click("Expand basic");
  await expect(app.pipeline).toHaveValue(/^sanitize-phis,mem2reg,.*\),dse$/);
});

test("the focus follows a moved pass", async ({ app, page }) => {
  await app.setPipeline("mem2reg,cse,dce");
  await app.click("Passes");
  await app.click("Move mem2reg down");
  await expect(app.button("Move mem2reg down")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(app.pipeline).toHaveValue("cse,dce,mem2reg");
  await expect(app.button("Move mem2reg up")).toBeFocused();
});

test("a completion in front of a pass keeps that pass", async ({ app, page }) => {
  await app.setPipeline("dce");
  await app.pipeline.press("Home");
  await page.keyboard.type("cs");
  await page.keyboard.press("Enter");
  await expect(app.pipeline).toHaveValue("cse,dce");
});

test("the list of completions scrolls to its choice", async ({ app, page }) => {
  await app.setPipeline("dce");
  await app.pipeline.press("End");
  await page.keyboard.type(",");
  await page.keyboard.press("ArrowUp");
  const choice = page.getByRole("listbox", { name: "Completions" }).getByRole("option", { selected: true });
  await expect(choice).toContainText("fixpoint");
  await expect(choice).toBeInViewport();
});
