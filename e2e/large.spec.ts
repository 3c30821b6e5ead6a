import { llvmErrors, luaVm } from "./support/llvm";
import { expect, test } from "./support/playground";

let lvm: string;

test.beforeAll(() => {
  lvm = luaVm();
});

test.beforeEach(async ({ app }) => {
  await app.openFile("lvm.ll", lvm);
  await app.chooseFunction("luaV_execute");
});

test("Lua's interpreter loop is stepped, panned and shared", async ({ app, page, elsewhere }) => {
  await expect(page.getByRole("status").filter({ hasText: "optnone" })).toHaveCount(1);
  await app.goTo("Input");
  await expect(app.graph).toHaveAccessibleName("Control-flow graph of 821 blocks");
  await app.steps.press("n");
  await app.settled();
  await expect(app.step).toContainText("mem2reg");
  await expect(app.rows("removed").first()).toContainText("alloca");
  await app.goTo("simplifycfg");

  const start = await app.camera.getAttribute("transform");
  await app.dragGraph(-150, -250);
  await expect(app.camera).not.toHaveAttribute("transform", String(start));
  await expect(app.graph.locator("[data-block]")).not.toHaveCount(0);

  const other = await elsewhere(await app.share("Live link"));
  expect(await other.shown()).toEqual(await app.shown());
  expect(llvmErrors(await other.download("Download"))).toBe("");
});

test("only what is in view is drawn, and all of it can be reached", async ({ app }) => {
  await app.goTo("Input");
  const blocks = app.graph.locator("[data-block]");
  expect(await blocks.count()).toBeLessThan(100);
  expect(await app.rows().count()).toBeLessThan(100);

  await app.text.locator(".column").press("End");
  await expect(app.rows().last()).toHaveText("}");
  await app.rows().nth(-2).click();
  await expect(app.graph.locator(".line.selected")).toBeInViewport();

  await app.click("Fit");
  await expect(blocks).toHaveCount(821);
  await expect(app.graph.locator(".line")).toHaveCount(0);
});

test("a remark or a difference far away is brought into view", async ({ app }) => {
  await app.goTo("simplifycfg");
  await app.click(/^Show more/);
  await app.details.getByRole("listitem").last().click();
  await expect(app.text.locator(".selected").first()).toBeInViewport();
  await expect(app.graph.locator(".block.selected").filter({ visible: true }).last()).toBeAttached();
  const selected = await app.text.locator(".selected").allTextContents();
  await app.click("Difference above");
  await expect(app.text.locator(".selected")).not.toHaveText(selected);
  await expect(app.text.locator(".selected").first()).toBeInViewport();
});

test("a long computation shows progress, and can be cancelled", async ({ app, page }) => {
  // Slowing each slice makes the job long on any machine.
  await page.workers()[0].evaluate(() => {
    const post = self.postMessage.bind(self);
    self.postMessage = (message: string) => {
      for (const end = Date.now() + 100; Date.now() < end; );
      post(message);
    };
  });
  await app.pipeline.fill(Array(300).fill("constprop,cse,dce").join(","));
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", /\d/);
  await app.click("Cancel");
  await expect(page.getByText("Stopped before the end")).toBeVisible();
  await app.setPipeline("mem2reg");
  await expect(page.getByText("Stopped before the end")).toHaveCount(0);
  await expect(app.steps.getByRole("option")).toHaveText([/Input/, /mem2reg/]);
});
