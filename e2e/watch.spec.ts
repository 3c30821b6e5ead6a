import { expect, type Playground, test } from "./support/playground";

const lens = (app: Playground) => app.group("Lens");
const caption = (app: Playground) => lens(app).getByRole("status");

async function watch(app: Playground): Promise<void> {
  await app.tab("Explore");
  await app.click("Watch it run");
}

test("a run is stepped forward and back, and the link keeps the move", async ({ app, page, elsewhere }) => {
  await app.goTo("mem2reg");
  await watch(app);
  await expect(caption(app)).toContainText("@sum(5) with default arguments");
  await expect(app.block("loop")).toHaveAttribute("data-heat", "100");
  await expect(app.graph).toContainText("runs 6×");
  await page.getByLabel("Arguments").fill("10");
  await app.settled();
  await app.click("Last move");
  await expect(caption(app)).toContainText("The function returns 45");
  await app.click("Previous move");
  await expect(caption(app)).toContainText("is false, so control goes to exit");
  const other = await elsewhere(page.url());
  await expect(caption(other)).toContainText("is false, so control goes to exit");
  await expect(other.block("exit")).toHaveAttribute("data-tone", "current");
  await expect(other.graph.locator('[data-edge][data-tone="current"]')).toHaveCount(1);
  await expect(other.graph).toContainText("= 45");
});

test("the chart counts every step, and leads to it", async ({ app, page }) => {
  await watch(app);
  const executed = page.getByRole("img", { name: /^Executed: \d+ in the input/ });
  await executed.locator('[data-step="0"]').click();
  await app.settled();
  await expect(app.step).toContainText("Input");
  const total = await page.getByRole("slider", { name: "Move" }).getAttribute("max");
  await expect(executed).toHaveAccessibleName(new RegExp(`: ${String(total)} in the input, ${String(total)} at this step`));
});

test("the run follows the input and the standard input, and says why there is none", async ({ app, page }) => {
  await watch(app);
  await page.getByLabel("Arguments").fill("ten");
  await expect(caption(app)).toContainText("the argument ten is no i32");
  await page.getByLabel("Arguments").fill("");
  await app.paste("define i32 @main( {");
  await app.paste("define i32 @main() {\n  %n = call i32 @getint()\n  call void @putint(i32 %n)\n  ret i32 %n\n}");
  await app.tab("Run");
  await page.getByLabel("Standard input").fill("42");
  await app.tab("Explore");
  await app.click("Last move");
  await expect(caption(app)).toContainText("The function returns 42");
  await expect(lens(app)).toContainText("Output so far42");
  await app.click("Watch it run");
  await expect(app.graph.locator("[data-heat]")).toHaveCount(0);
});
