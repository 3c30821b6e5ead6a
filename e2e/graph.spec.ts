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

test("a click beside the text of a line selects that line", async ({ app, page }) => {
  const line = await app.block("exit").getByText("ret").boundingBox();
  if (!line) throw new Error("the line is not on the page");
  await page.mouse.click(line.x - 4, line.y + line.height / 2);
  await expect(app.text.locator(".selected")).toHaveText(/ret i32/);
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

test("a small graph has no minimap, and a search only when asked", async ({ app, page }) => {
  const search = page.getByRole("textbox", { name: "Find in the graph" });
  await expect(search).toBeHidden();
  await expect(page.locator(".minimap")).toHaveCount(0);
  await page.keyboard.press("/");
  await expect(search).toBeFocused();
  await page.keyboard.type("ICMP");
  await expect(app.graph.locator(".line.selected")).toContainText("icmp slt");
  await page.keyboard.press("Escape");
  await expect(app.graph).toBeFocused();
  await expect(search).toBeHidden();
  await app.pipeline.press("/");
  await expect(app.pipeline).toHaveValue(/\//);
});

test("blocks and lines are selected by keyboard, and announced", async ({ app, page }) => {
  const spoken = page.getByRole("region", { name: "Graph" }).locator("p[aria-live]");
  await app.graph.press("j");
  await expect(spoken).toHaveText("Block entry, 1 line, goes to loop");
  await app.graph.press("J");
  await expect(app.text.locator(".selected")).toHaveText("loop:");
  await app.graph.press("j");
  await expect(app.block("loop").locator(".line").first()).toHaveClass(/selected/);
  await expect(spoken).toHaveText(/= phi .*, changed, in loop$/);
  for (const key of "KKk") await app.graph.press(key);
  await expect(app.block("entry")).toHaveClass(/selected/);
  await app.graph.press("Escape");
  await expect(app.graph.locator(".selected")).toHaveCount(0);
});

test("hovering explains an opcode or a predicate, and shows the whole of a cut line", async ({ app, page }) => {
  const call = `call void %f(${Array.from({ length: 30 }, (_, at) => `i32 ${at}`).join(", ")})`;
  await app.openFile("long.ll", `define i1 @f(ptr %f, i32 %n) {\n  ${call}\n  %c = icmp slt i32 %n, 0\n  ret i1 %c\n}`);
  const hover = async (word: string) => {
    const at = await app.graph.getByText(word).evaluate((text: SVGTextElement, word) => {
      const { x, y, width, height } = text.getBoundingClientRect();
      const all = String(text.textContent);
      return { x: x + (width * (all.indexOf(word) + word.length / 2)) / all.length, y: y + height / 2 };
    }, word);
    await page.mouse.move(at.x, at.y);
  };
  const tooltip = app.graph.getByRole("tooltip");
  await hover("icmp");
  await expect(tooltip).toHaveText(/^icmp .*compar/i);
  await hover("slt");
  await expect(tooltip).toHaveText(/^slt .*less/i);
  await hover("%n");
  await expect(tooltip).toHaveCount(0);
  await hover("…");
  await expect(tooltip).toHaveText(call);
  await expect(tooltip).toBeInViewport({ ratio: 1 });
});

test("the default zoom grows with the type", async ({ app, page }) => {
  await app.openFile("one.ll", "define void @f() {\n  ret void\n}");
  await expect(app.camera).toHaveAttribute("transform", /scale\(1\.1000\)/);
  await page.evaluate(() => document.documentElement.style.setProperty("--type-scale", "1.5"));
  await expect(app.camera).toHaveAttribute("transform", /scale\(1\.6500\)/);
});

test("under a lens the diff gives up its colours, and arrows are curves", async ({ app }) => {
  const stroke = (name: string) => app.block(name).locator(".box").evaluate((box) => getComputedStyle(box).stroke);
  expect(await stroke("body")).not.toBe(await stroke("exit"));
  await app.tab("Explore");
  await app.click("Dominators");
  expect(await stroke("body")).toBe(await stroke("exit"));
  await expect(app.graph.locator('[data-arrow="loop->body"] path')).toHaveAttribute("d", /C/);
  await app.block("body").locator(".title").click();
  await expect(app.block("body")).toHaveAttribute("data-tone", "current");
  expect(new Set([await stroke("body"), await stroke("loop"), await stroke("exit")]).size).toBe(3);
});

test("a lens's notes hide no code, and one that is cut is whole in a tooltip", async ({ app }) => {
  const [a, b] = ["%first.name", "%second.name"];
  const arm = (name: string) => `${name}:\n  br label %join\n`;
  await app.openFile("live.ll", `define i32 @f(i1 %c, i32 ${a}, i32 ${b}) {\n  br i1 %c, label %left, label %right
${arm("left")}${arm("right")}join:\n  %r = add i32 ${a}, ${b}\n  ret i32 %r\n}`);
  await app.goTo("Input");
  await app.tab("Explore");
  await app.click("Liveness");
  await app.still();
  const boxes = (selector: string) => app.graph.locator(selector).evaluateAll((all) => all.map((one) => one.getBoundingClientRect()));
  const [chips, code] = [await boxes(".chip .pill"), await boxes(".block text")];
  expect(chips.length).toBeGreaterThan(5);
  const overlap = (p: DOMRect, q: DOMRect) =>
    Math.min(p.right - q.left, q.right - p.left, p.bottom - q.top, q.bottom - p.top) > 2;
  expect(chips.filter((chip) => code.some((text) => overlap(chip, text)))).toEqual([]);

  await app.graph.locator(".chip", { hasText: /^in.*…$/ }).first().hover();
  await expect(app.graph.getByRole("tooltip")).toHaveText(`in: ${a} ${b}`);
});

test("the view follows an algorithm's moves", async ({ app }) => {
  await app.tab("Explore");
  await app.click("constprop");
  for (let times = 0; times < 4; times++) await app.click("Zoom in");
  for (let times = 0; times < 6; times++) {
    await app.click("Next move");
    await expect(app.graph.locator(':is(.block, .line)[data-tone="current"]').last()).toBeInViewport();
  }
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 760 }, hasTouch: true });

  test("a tap selects, and two fingers zoom about their middle", async ({ app, page }) => {
    await app.click("Graph");
    await app.block("loop").getByText("icmp").tap();
    await expect(app.graph.locator(".line.selected")).toContainText("icmp");
    const box = () => app.block("loop").locator(".box").evaluate((box) => box.getBoundingClientRect());
    const start = await box();
    const [x, y] = [start.x + start.width / 2, start.y + start.height / 2];
    const screen = await page.context().newCDPSession(page);
    const fingers = (apart: number) => [{ x: x - apart, y, id: 0 }, { x: x + apart, y, id: 1 }];
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(30) });
    for (const apart of [50, 55, 60]) await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(apart) });
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect.poll(async () => (await box()).width / start.width).toBeCloseTo(2, 1);
    const end = await box();
    expect(Math.hypot(end.x + end.width / 2 - x, end.y + end.height / 2 - y)).toBeLessThan(4);
  });
});
