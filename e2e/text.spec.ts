import { llvmErrors } from "./support/llvm";
import { expect, test } from "./support/playground";
import { TWO_FUNCTIONS } from "./support/programs";

test("the IR is shown as a diff, side by side, before and after", async ({ app, page }) => {
  await app.paste(TWO_FUNCTIONS);
  await app.chooseFunction("second");
  await app.goTo("constfold");
  const [before, after] = ["%sum = add i32 %x, %five", "%sum = add i32 %x, 5"];
  await expect(app.rows("removed")).toHaveText("%five = add i32 2, 3");
  await expect(app.rows("removed")).toHaveAttribute("data-sign", "-");
  await expect(app.rows("changed")).toHaveText([before, after]);
  await expect(app.text.locator("mark")).toHaveText(["%five", "5"]);

  await page.getByRole("tab", { name: "Side by side" }).click();
  const boxes = await app.rows("changed").evaluateAll((rows) => rows.map((row) => row.getBoundingClientRect()));
  expect(boxes[0].y).toBe(boxes[1].y);
  expect(boxes[0].x).toBeLessThan(boxes[1].x);

  await page.getByRole("tab", { name: "Before" }).click();
  await expect(app.rows("changed")).toHaveText([before]);
  await page.getByRole("tab", { name: "After" }).click();
  await expect(app.rows("changed")).toHaveText([after]);
  await expect(app.rows("removed")).toHaveCount(0);
});

test("a pane is resized by mouse and by key", async ({ app, page }) => {
  const right = () => app.text.evaluate((pane) => Math.round(pane.getBoundingClientRect().right));
  const handle = app.button("Resize the graph pane");
  await handle.hover();
  await page.mouse.down();
  await page.mouse.move(1100, 400);
  await page.mouse.up();
  expect(await right()).toBe(1100);
  await handle.press("ArrowLeft");
  expect(await right()).toBeLessThan(1100);
  await expect(app.step).toContainText("simplifycfg");
});

test("any two steps can be compared", async ({ app }) => {
  const allocas = app.rows("removed").filter({ hasText: "alloca" });
  await expect(allocas).toHaveCount(0);
  await app.click(/^Compared with/);
  await app.click("the input");
  await expect(allocas).toHaveCount(2);
  await expect(app.block("log")).toHaveAttribute("data-change", "removed");

  await app.steps.getByRole("option", { name: "mem2reg" }).click({ modifiers: ["Shift"] });
  await expect(app.button("Compared with step 2, mem2reg")).toBeVisible();
  await expect(allocas).toHaveCount(0);
  await expect(app.rows("removed").filter({ hasText: "icmp ne" })).toHaveCount(1);
});

test("LLVM accepts what is copied and downloaded", async ({ app, page }) => {
  await app.paste(`@g = global i32 0
declare void @use(i32)
define void @f(i32 %0) {
  %2 = add i32 %0, 1
  %3 = load i32, ptr @g
  call void @use(i32 %3)
  ret void
}
define void @other() {
  ret void
}`);
  await app.goTo("dce");
  await expect(app.rows("same").filter({ hasText: "%3 = load" })).toHaveCount(1);

  await app.click("Copy");
  await expect(page.getByText("Copied the function")).toBeVisible();
  const copied = await app.clipboard();
  expect(copied).toContain("%2 = load");
  expect(llvmErrors(copied)).toBe("");

  await page.getByRole("tab", { name: "Before" }).click();
  const module = await app.download("Download");
  expect(module).toMatch(/%2 = add[^]*define void @other/);
  expect(llvmErrors(module)).toBe("");
});

test("a diff of a few screens is all there for the browser's search", async ({ app }) => {
  const sums = Array.from({ length: 200 }, (_, index) => `  %v${index + 1} = add i32 %v${index}, %v0\n`);
  await app.paste(`define i32 @f(i32 %v0) {\n  %dead = mul i32 %v0, %v0\n${sums.join("")}  ret i32 %v200\n}\n`);
  await app.setPipeline("dce");
  await app.goTo("dce");
  await expect(app.rows().filter({ hasText: "= add" })).toHaveCount(200);
  await expect(app.rows("removed")).toBeInViewport();
});
