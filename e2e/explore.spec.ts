import { expect, type Playground, test } from "./support/playground";

const lens = (app: Playground) => app.group("Lens");
const comparison = (app: Playground) => app.page.getByRole("region", { name: "Comparison" });

test.beforeEach(({ app }) => app.tab("Explore"));

test("analyses are drawn on the graph, and stay on from step to step", async ({ app }) => {
  await app.click("Dominators");
  await expect(app.graph.locator("[data-arrow]")).toHaveCount(3);
  await app.goTo("Input");
  await expect(app.graph.locator("[data-arrow]")).toHaveCount(5);
  await app.click("Post-dominators");
  await expect(lens(app)).toContainText("post-dominat");
  await app.click("Liveness");
  await expect(app.graph).toContainText("%n");
  await app.goTo("mem2reg");
  await app.click("Loops");
  await expect(lens(app)).toContainText("%i.0");
  await expect(app.graph).toContainText("header");
  await app.click("Loops");
  await expect(app.graph.locator("[data-tone]")).toHaveCount(0);
});

test("a link keeps the lens and the block that it is about", async ({ app, elsewhere }) => {
  await app.goTo("Input");
  await app.click("Frontier");
  await app.rows().filter({ hasText: /^\s*log:/ }).click();
  await app.settled();
  await expect(app.block("latch")).toHaveAttribute("data-tone", "primary");
  for (const link of [app.page.url(), await app.share("Frozen link")]) {
    const other = await elsewhere(link);
    await expect(other.block("latch")).toHaveAttribute("data-tone", "primary");
    await expect(lens(other)).toHaveText(String(await lens(app).textContent()));
  }
});

test("a value's history leads to the step that removed it", async ({ app }) => {
  await app.goTo("Input");
  await app.rows().filter({ hasText: "%on = icmp" }).click();
  await app.click("Uses");
  await expect(app.graph.locator("[data-arrow]")).toHaveCount(1);
  await app.click("History");
  const removal = lens(app).getByRole("button", { name: /constfold/ }).first();
  await expect(lens(app)).toContainText("false");
  await removal.click();
  await expect(app.step).toContainText("constfold");
});

test("two pipelines are marked where they part, and the link keeps both", async ({ app, elsewhere }) => {
  await app.click("Compare");
  await app.page.getByRole("textbox", { name: "Other passes" }).fill("mem2reg,constfold,loop-rotate");
  await expect(comparison(app)).toContainText("(simplifycfg) on the right");
  await expect(app.steps.getByRole("option", { name: "parts" })).toContainText("simplifycfg");
  await app.goTo("Input");
  await expect(app.rows("changed").or(app.rows("added"))).toHaveCount(0);
  await app.click("Go there");
  await expect(app.step).toContainText("simplifycfg");
  await expect(app.block("log")).toHaveAttribute("data-change", "removed");

  const other = await elsewhere(app.page.url());
  await expect(other.block("log")).toHaveAttribute("data-change", "removed");
  await expect(comparison(other).getByRole("status")).toHaveText(String(await comparison(app).getByRole("status").textContent()));
  await other.click("Stop comparing");
  await expect(other.text.getByRole("tab", { selected: true })).toHaveText("Diff");
});

test("the other side may be another input and another function", async ({ app }) => {
  await app.click("Compare");
  await app.click("Same input");
  const source = app.page.getByRole("textbox", { name: "Other input" });
  await source.fill("define i32 @one() {\n  ret i32 1\n}\ndefine i32 @two( {");
  await expect(comparison(app)).toContainText("Line 4 of the other input");
  await source.fill("define i32 @one() {\n  ret i32 1\n}\ndefine i32 @two() {\n  ret i32 2\n}");
  await app.settled();
  await app.page.getByRole("combobox", { name: "Other function" }).selectOption("@two");
  await expect(app.text).toContainText("ret i32 2");
  for (const [name, choices] of [
    ["Other function", ["@one", "@two", "Same function", "@one"]],
    ["Other step", ["0 input", "1 sanitize-phis", "0 input", "Same step number"]],
  ] as const) {
    const list = app.page.getByRole("combobox", { name });
    for (const choice of choices) {
      await list.selectOption(choice);
      await app.settled();
      await expect(list).toHaveValue(choice);
    }
  }
});

test("two programs part where their code does, however their lines are broken", async ({ app, page }) => {
  const program = (body: string) => `int sq(int x) {${body}}\nint f(int n) { return sq(n) + 1; }`;
  await app.paste(program("return x * x;"));
  await app.setPipeline("mem2reg,inline,dce");
  await app.chooseFunction("f");
  await app.click("Compare");
  await app.click("Same input");
  const source = page.getByRole("textbox", { name: "Other input" });
  await source.fill(program("\nreturn x * x * x;\n"));
  await expect(comparison(app)).toContainText("They part at step 2 (inline)");
  await source.fill(program("\nreturn x * x;\n"));
  await expect(comparison(app)).toContainText("The two make the same changes");
});

test("keys open the tab and step an algorithm", async ({ app, page }) => {
  await app.goTo("mem2reg");
  await app.tab("Check");
  await page.keyboard.press("e");
  await app.click("mem2reg");
  for (const key of ["]", "]", "]", "["]) await page.keyboard.press(key);
  await expect(page.getByRole("slider", { name: "Move" })).toHaveValue("2");
});
