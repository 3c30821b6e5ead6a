import { expect, test } from "./support/playground";

const ENDLESS = `define void @spin() {
entry:
  br label %loop
loop:
  br label %loop
}

define i32 @deep(i32 %n) {
  %r = call i32 @deep(i32 %n)
  ret i32 %r
}

define void @big() {
  %room = alloca [4000000 x i8]
  store volatile i8 0, ptr %room
  ret void
}
`;

test("a function runs on its arguments, and a wrong one is refused", async ({ app, page }) => {
  await app.tab("Run");
  await page.getByLabel("Arguments").fill("10");
  await app.click("Run");
  await expect(app.outcome).toContainText("Returns 45");
  await page.getByLabel("Arguments").fill("ten");
  await page.keyboard.press("Enter");
  await expect(app.outcome).toContainText("The argument ten is no i32");
});

test("a program reads standard input, and undefined behaviour leads to its instruction", async ({ app, page }) => {
  await app.openExample("A program with input");
  await app.tab("Run");
  await app.click("Run");
  await expect(app.group("Output")).toHaveText("30");

  await app.chooseFunction("main");
  await page.getByLabel("Standard input").fill("0");
  await app.click("Run");
  await expect(app.outcome).toContainText("Undefined behaviour");
  const frames = page.getByRole("list", { name: "Call stack" }).getByRole("button");
  await expect(frames).toHaveText([/in @average.*sdiv/, /called from @main.*call/]);
  await frames.first().click();
  await expect(app.functionPicker).toHaveText("@average");
  await expect(app.text.locator(".selected")).toContainText(["sdiv"]);
});

test("each limit can be set, and is named when it is hit", async ({ app, page }) => {
  await app.paste(ENDLESS);
  await app.tab("Run");
  for (const [name, args, limit, value, message] of [
    ["@deep", "1", "Call depth", "50", /50/],
    ["@big", "", "Memory, MiB", "1", /memory/i],
    ["@spin", "", "Fuel", "1000", /fuel/i],
  ] as const) {
    await page.getByLabel("Function to run").selectOption({ label: name });
    await page.getByLabel("Arguments").fill(args);
    await page.getByLabel(limit).fill(value);
    await app.click("Run");
    await expect(app.outcome.locator(".ending")).toContainText(message);
    await expect(app.outcome.locator(".badge")).toHaveText("limit");
  }
});

test("an endless run leaves stepping alone, and can be stopped", async ({ app, page }) => {
  await app.paste(ENDLESS);
  await app.tab("Run");
  await page.getByLabel("Fuel").fill("9000000000000000");
  await app.click("Run");
  await expect(app.outcome).toContainText(/[1-9]\d* instructions.*Running/);
  await app.chooseFunction("deep");
  await expect(app.text).toContainText("@deep");
  await app.click("Stop");
  await expect(app.outcome).toContainText("Stopped");
  await app.checked();
});

test("a step that does not parse is not run, watched or counted", async ({ app, page }) => {
  const program = (result: string) => `define i32 @main() {\n  %y = add i32 1, 1\n  ret i32 ${result}\n}\n`;
  await app.openFile("broken.log", `${program("%y")}; *** IR Dump After dce ***\n${program("%z")}; *** IR Dump After later ***\n${program("%y")}`);
  await app.goTo("dce");
  await app.tab("Run");
  await app.click("Run");
  await expect(app.outcome).toContainText(/step 1 does not parse/i);
  await app.tab("Explore");
  await app.click("Watch it run");
  await expect(app.details).toContainText("Nothing can be watched: step 1 does not parse");
  await expect(page.getByRole("img", { name: /^Executed: 2 in the input, no whole IR at this step, 2 at the last/ })).toBeVisible();
});
