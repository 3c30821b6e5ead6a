import type { Locator } from "@playwright/test";
import { expectNoSidewaysScroll, openLesson, PHONE } from "./support/frame";
import { expect, test } from "./support/playground";

const [WHITE, BLACK] = ["rgb(255, 255, 255)", "rgb(20, 23, 31)"];

function box(locator: Locator): Promise<DOMRect> {
  return locator.evaluate((element) => element.getBoundingClientRect());
}

test("the theme follows the system until one is chosen, and the link carries it", async ({ app, page, elsewhere }) => {
  const body = page.locator("body");
  await expect(body).toHaveCSS("background-color", WHITE);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(body).toHaveCSS("background-color", BLACK);
  await expect(page.locator(".cm-gutters")).toHaveCSS("background-color", BLACK);
  await app.click("View");
  await app.click("Light");
  await expect(body).toHaveCSS("background-color", WHITE);

  await app.click("View");
  await app.click("Dark");
  await app.click("View");
  await app.click("Large type");
  const other = await elsewhere(await app.share("Live link"));
  await expect(other.page.locator("body")).toHaveCSS("background-color", BLACK);
  await expect(other.rows().first()).toHaveCSS("font-size", "16.8px");
});

test("in large type, a long diff still scrolls to any line", async ({ app, page }) => {
  const calls = Array.from({ length: 900 }, (_, index) => `  call void @use(i32 ${index})\n`).join("");
  await app.paste(`declare void @use(i32)\ndefine void @f() {\n${calls}  ret void\n}`);
  await app.click("View");
  await app.click("Large type");
  await expect(app.rows().first()).toHaveCSS("height", "28px");
  await app.group("Lines").evaluate((lines) => lines.scrollTo(0, 28 * 500));
  await expect(app.rows().filter({ hasText: "i32 503)" })).toBeInViewport();
  await app.group("Lines").press("End");
  await expect(app.rows().filter({ hasText: "ret void" })).toBeInViewport();
  await page.keyboard.press("Home");
  await expect(app.rows().filter({ hasText: "define" })).toBeInViewport();
});

test("at 1024 pixels the toolbar is one line, and diff and graph are side by side in any type", async ({ app, page }) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  await app.paste(`define void @${"long".repeat(20)}() {\n  ret void\n}`);
  for (const size of ["normal", "large"]) {
    expect((await box(app.button("Share"))).y, size).toBe((await box(app.button("Examples"))).y);
    expect((await box(app.pipeline)).width).toBeGreaterThan(100);
    await expect(app.text).toBeVisible();
    await expect(app.graph).toBeVisible();
    expect((await box(app.text)).right).toBeLessThanOrEqual((await box(app.graph)).left);
    await expectNoSidewaysScroll(page);
    await app.click("View");
    await app.click("Large type");
  }
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("the steps, diff, graph, reasons and source can all be read", async ({ app, page }) => {
    await app.button(/^Step \d/).tap();
    await app.button(/^\d+ mem2reg/).first().tap();
    await expect(app.rows("removed").filter({ hasText: "alloca" }).first()).toBeInViewport();
    await expect(app.details.getByRole("listitem").first()).toBeInViewport();
    await app.rows().getByText("alloca").first().tap();
    await expect(app.text.getByText("Reserves stack memory")).toBeVisible();

    await app.button("Next step").tap();
    await expect(app.button(/^Step \d/)).not.toContainText("mem2reg");
    await app.button("Graph").tap();
    await expect(app.block("entry")).toBeVisible();
    await expect(app.text).toBeHidden();
    await app.button("Source").tap();
    await expect(app.editor).toBeVisible();
    await expectNoSidewaysScroll(page);
  });

  test("a lesson's note leaves room for the graph, which a lens brings forward", async ({ app, page }) => {
    await openLesson(app);
    await app.click("Show me");
    await expect(app.graph).toBeVisible();
    expect((await box(app.graph)).height).toBeGreaterThan(250);
    await expectNoSidewaysScroll(page);
    await app.click("Source");
    await expect(app.editor).toBeVisible();
  });

  test("buttons suit a finger, and menus stay on the screen", async ({ app, page }) => {
    await app.checked();
    for (const button of await page.locator("button:visible:not(.divider)").all()) {
      const { width, height } = await box(button);
      expect(Math.min(width, height), await button.innerHTML()).toBeGreaterThanOrEqual(32);
    }
    for (const menu of await page.locator(".menu > button:visible").all()) {
      await menu.tap();
      await expect(page.locator(".panel")).toBeInViewport({ ratio: 1 });
      await menu.tap();
    }
  });
});
