import { expect, test } from "./support/playground";

test("the graph tells each change in words or by shape, not by colour alone", async ({ app }) => {
  await expect(app.block("exit")).toHaveAttribute("data-change", "same");
  await expect(app.block("log")).toContainText("removed");
  await expect(app.block("latch")).toHaveAttribute("data-change", "removed");
  await expect(app.block("latch")).toContainText("merged into body");
  await expect(app.block("body")).toHaveAttribute("data-change", "changed");
  await expect(app.block("body").locator(".line.removed .sign").first()).toHaveText("-");

  const edge = (ends: string) => app.graph.locator(`[data-edge="${ends}"]`);
  await expect(edge("loop->body")).toHaveText("true");
  await expect(edge("loop->exit")).toHaveText("false");
  await expect(edge("body->log")).toHaveAttribute("data-change", "removed");
  await expect(edge("body->log").locator("polyline")).toHaveCSS("stroke-dasharray", "5px, 3px");
  await expect(edge("body->loop")).toHaveAttribute("data-change", "added");
  await expect(edge("body->loop").locator("polyline")).toHaveCSS("stroke-width", "2.6px");
});

test("the graph pans, zooms and fits", async ({ app, page }) => {
  const box = () => app.block("body").locator(".box").evaluate((box) => box.getBoundingClientRect());
  const start = await box();
  await app.dragGraph(60, -40);
  expect(Math.abs((await box()).x - start.x - 60)).toBeLessThan(2);
  expect(Math.abs((await box()).y - start.y + 40)).toBeLessThan(2);
  await expect(app.graph.locator(".selected")).toHaveCount(0);

  await page.mouse.wheel(0, 50);
  await expect.poll(async () => (await box()).y).toBeLessThan(start.y - 80);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect.poll(async () => (await box()).width).toBeGreaterThan(start.width * 1.2);

  for (let times = 0; times < 4; times++) await app.click("Zoom out");
  await expect(app.block("body")).toHaveText("~ body");
  await app.click("Fit");
  expect(await box()).toEqual(start);
});

test("a block that the user has moved to stays put from step to step", async ({ app }) => {
  await app.dragGraph(0, -280);
  const top = () => app.block("exit").evaluate((block) => Math.round(block.getBoundingClientRect().y));
  const before = await top();
  await app.click("Next step");
  await expect(app.block("log")).toHaveCount(0);
  expect(Math.abs((await top()) - before)).toBeLessThan(2);
});

test("the text and the graph select each other", async ({ app }) => {
  await app.rows().filter({ hasText: "icmp slt" }).click();
  await expect(app.graph.locator(".line.selected")).toContainText("icmp slt");
  await app.block("exit").getByText("ret").click();
  await expect(app.text.locator(".selected")).toHaveText(/ret i32/);
  await app.block("log").getByText("log", { exact: true }).click();
  await expect(app.text.locator(".selected")).toHaveText("log:");
  await app.graph.click({ position: { x: 10, y: 10 } });
  await expect(app.text.locator(".selected")).toHaveCount(0);
});

test("a click on a remark shows its place in both", async ({ app }) => {
  await app.goTo("constfold");
  await app.details.getByRole("button", { name: /%on/ }).click();
  await expect(app.text.locator(".selected").first()).toContainText("%on = icmp");
  await expect(app.graph.locator(".line.selected").first()).toContainText("%on = icmp");
});

test("the graph is exported as SVG", async ({ app, page }) => {
  const names = await page.evaluate((svg) => {
    const image = new DOMParser().parseFromString(svg, "image/svg+xml");
    return [...image.querySelectorAll("svg [data-block]")].map((block) => block.getAttribute("data-block"));
  }, await app.download("SVG"));
  expect(names.sort()).toEqual(["body", "entry", "exit", "latch", "log", "loop"]);
});
