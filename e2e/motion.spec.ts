import type { Page } from "@playwright/test";
import { expect, type Playground, test } from "./support/playground";

/** Holds every animation of the graph at its start, so that no test depends on the clock. */
async function holdMotion(page: Page): Promise<void> {
  await page.evaluate(() => {
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (this: Element, ...args: Parameters<typeof animate>) {
      const animation = animate.apply(this, args);
      animation.pause();
      return animation;
    };
  });
}

const corner = (app: Playground, block: string) =>
  app.block(block).locator(".box").evaluate((box) => {
    const { x, y } = box.getBoundingClientRect();
    return { x, y };
  });

test.beforeEach(({ app }) => holdMotion(app.page));

test("a block that survives a step glides from its old place to its new one", async ({ app }) => {
  const before = await corner(app, "exit");
  await app.click("Next step");
  await expect(app.block("log")).toHaveCount(0);
  await expect.poll(() => app.animations()).toBeGreaterThan(0);
  const start = await corner(app, "exit");
  expect(Math.hypot(start.x - before.x, start.y - before.y)).toBeLessThan(2);

  await app.graph.evaluate((graph) => {
    for (const animation of graph.getAnimations({ subtree: true })) animation.finish();
  });
  expect((await corner(app, "exit")).y).toBeLessThan(before.y - 40);
});

test("nothing glides for a user who asks for less motion", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const before = await corner(app, "exit");
  await app.click("Next step");
  await expect(app.block("log")).toHaveCount(0);
  expect(await app.animations()).toBe(0);
  expect((await corner(app, "exit")).y).toBeLessThan(before.y - 40);
});

test("nothing glides in a pan, or to another document or function", async ({ app }) => {
  await app.dragGraph(40, -60);
  await app.click("Zoom in");
  await app.openFile("two.ll", `${chain("first", 2)}${chain("second", 4)}`);
  await app.chooseFunction("second");
  await expect(app.block("b3")).toBeVisible();
  expect(await app.animations()).toBe(0);
});

test("the selection stays in view from step to step", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.openFile("chain.ll", chain("long", 40));
  await app.setPipeline("simplifycfg");
  await app.goTo("Input");
  await app.rows().filter({ hasText: "%mark(i32 35)" }).click();
  const selected = app.graph.locator(".line.selected");
  await expect(selected).toBeInViewport();
  await app.click("Next step");
  await expect(app.block("b35")).toContainText("merged into b0");
  await expect(app.block("b0").locator(".line.selected")).toBeInViewport();
});

/** A function whose blocks run one after the other. */
function chain(name: string, length: number): string {
  const blocks = Array.from({ length }, (_, at) => `b${at}:\n  call void %mark(i32 ${at})\n  br label %b${at + 1}\n`);
  return `define void @${name}(ptr %mark) {\n${blocks.join("")}b${length}:\n  ret void\n}\n`;
}
