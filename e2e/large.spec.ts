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

test("a remark or a difference far away is brought into view", async ({ app, page }) => {
  await app.goTo("simplifycfg");
  await app.click(/^Show more/);
  await app.details.getByRole("listitem").last().click();
  await expect(app.text.locator(".selected").first()).toBeInViewport();
  await expect(app.graph.locator(".block.selected").first()).toBeInViewport();
  await page.getByRole("tab", { name: "Side by side" }).click();
  await expect(app.text.locator(".selected").first()).toBeInViewport();
  const selected = await app.text.locator(".selected").allTextContents();
  await app.click("Difference above");
  await expect(app.text.locator(".selected")).not.toHaveText(selected);
  await expect(app.text.locator(".selected").first()).toBeInViewport();
});

test("a long computation shows progress, and can be cancelled", async ({ app, page }) => {
  // The worker schedules its slices through a port. Holding the second one back until the page
  // speaks again makes the job last as long as the test needs, on any machine.
  await page.workers()[0].evaluate(() => {
    const schedule = MessagePort.prototype.postMessage;
    let slices = 0;
    MessagePort.prototype.postMessage = function (this: MessagePort) {
      if (++slices === 2) self.addEventListener("message", () => schedule.call(this, null), { once: true });
      else schedule.call(this, null);
    };
  });
  await app.pipeline.fill("basic,basic");
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", /\d/);
  await app.click("Cancel");
  await expect(page.getByText("Stopped before the end")).toBeVisible();
  await expect(app.steps).not.toContainText("Fixed point reached");
  await app.click("Run again");
  await expect(page.getByText("Stopped before the end")).toHaveCount(0);
  await expect(app.steps).toContainText("Fixed point reached");
});

test("the search finds blocks and instructions, and goes round them", async ({ app, page }) => {
  await app.goTo("Input");
  const search = page.getByRole("search", { name: "Graph" });
  await expect(search).toBeVisible();
  await page.keyboard.press("/");
  await page.keyboard.type("@luaV_concat");
  await expect(search).toHaveText("1 of 1");
  await expect(app.graph.locator(".line.selected")).toContainText("@luaV_concat");
  await expect(app.graph.locator(".line.selected")).toBeInViewport();

  const calls = lvm.slice(lvm.search(/^define .*@luaV_execute/m)).split("\n}")[0].split("@luaV_finishget").length - 1;
  await search.getByRole("textbox").fill("luav_finishget");
  await page.keyboard.press("Enter");
  await expect(search).toHaveText(`2 of ${calls}`);
  await page.keyboard.press("Shift+Enter");
  await app.click("Previous match");
  await expect(search).toHaveText(`${calls} of ${calls}`);
  await expect(app.graph.locator(".line.selected")).toBeInViewport();

  const name = String(await app.graph.locator(".block.selected").getAttribute("data-block"));
  await search.getByRole("textbox").fill("no such text");
  await expect(search).toHaveText("0 found");
  await search.getByRole("textbox").fill(`%${name}:`);
  await expect(app.text.locator(".selected")).toContainText(`${name}:`);
});

test("the minimap shows the changes and the view, and moves the view", async ({ app, page }) => {
  await app.goTo("simplifycfg");
  const map = page.locator(".minimap");
  await expect(map.locator("path.removed")).toHaveAttribute("d", /^M/);
  expect(await map.locator("*").count()).toBeLessThan(10);
  const frame = await map.evaluate((map) => map.getBoundingClientRect());
  const offset = (x: number, y: number) =>
    map.locator(".seen").evaluate((seen, to) => {
      const { x, y, width, height } = seen.getBoundingClientRect();
      return Math.hypot(x + width / 2 - to.x, y + height / 2 - to.y);
    }, { x, y });
  const x = frame.x + frame.width / 2;
  await page.mouse.move(x, frame.y + frame.height * 0.8);
  await page.mouse.down();
  await expect.poll(() => offset(x, frame.y + frame.height * 0.8)).toBeLessThan(3);
  const pressed = await app.camera.getAttribute("transform");
  await page.mouse.move(x, frame.y + frame.height * 0.4, { steps: 3 });
  await page.mouse.up();
  await expect.poll(() => offset(x, frame.y + frame.height * 0.4)).toBeLessThan(3);
  await expect(app.camera).not.toHaveAttribute("transform", String(pressed));
  await app.click("Fit");
  await expect(map).toHaveCount(0);
});
