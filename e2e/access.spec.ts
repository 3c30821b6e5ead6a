import { audit, embedded, openLesson, PHONE } from "./support/frame";
import { expect, test } from "./support/playground";

const FLAGGED = `define i32 @f(i32 %x) {
add:
  %y = add nsw i32 %x, 1
  %less = icmp slt i32 %y, 9
  %z = zext i1 %less to i32
  ret i32 %z
}`;

for (const colorScheme of ["light", "dark"] as const) {
  test.describe(`axe finds nothing serious in the ${colorScheme} theme`, () => {
    test.use({ colorScheme });

    test("on the first screen and each tab of the details", async ({ app, page }) => {
      await app.checked();
      for (const tab of await app.details.locator("header").getByRole("tab").all()) {
        await tab.click();
        await app.settled();
        await audit(page, await tab.innerText());
      }
    });

    test("in each menu and the sheet of keys", async ({ app, page }) => {
      const menus = await page.locator(".menu > button:visible").all();
      expect(menus.length).toBeGreaterThan(5);
      for (const menu of menus) {
        await menu.press("Enter");
        await expect(menu).toHaveAttribute("aria-expanded", "true");
        await app.settled();
        await audit(page, await menu.innerText());
        await page.keyboard.press("Escape");
        await expect(menu).toBeFocused();
      }
      await page.keyboard.press("?");
      await expect(page.getByRole("dialog")).toBeVisible();
      await audit(page, "keys");
    });

    test("with completions, a miscompile and a broken text", async ({ app, page }) => {
      await app.pipeline.fill("co");
      await expect(page.getByRole("listbox", { name: "Completions" })).toBeVisible();
      await app.settled();
      await audit(page, "completions");
      await app.openExample("A miscompile");
      await app.checked();
      await app.tab("Check");
      await audit(page, "miscompile");
      await app.paste("define oops");
      await page.evaluate(() => Promise.allSettled(document.getAnimations().map((animation) => animation.finished)));
      await audit(page, "broken");
    });

    test("in a lesson with a lens, and its embed", async ({ app, page }) => {
      await openLesson(app);
      await app.click("Show me");
      await audit(page, "lesson");
      await app.visit(embedded(await app.share("Frozen link")));
      await audit(page, "embed");
    });

    test.describe("on a phone", () => {
      test.use(PHONE);
      test("in each pane", async ({ app, page }) => {
        for (const pane of ["Diff", "Graph", "Source", /^Step \d/]) {
          await app.click(pane);
          await audit(page, String(pane));
        }
      });
    });
  });
}

test("? lists the keys, except in a text field", async ({ app, page }) => {
  const sheet = page.getByRole("dialog", { name: "Keys" });
  await page.keyboard.press("?");
  await expect(sheet).toContainText("Search the graph");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Escape");
  await expect(sheet).toBeHidden();
  await expect(app.step).toContainText("simplifycfg");

  await app.click("View");
  await app.button("Keys").press("Enter");
  await app.button("Close").press("Enter");
  await expect(app.button("View")).toBeFocused();

  await app.pipeline.press("?");
  await expect(app.pipeline).toHaveValue(/\?/);
  await expect(sheet).toBeHidden();
});

test("arrows move between tabs, but between steps after a click", async ({ app, page }) => {
  const chosen = app.text.getByRole("tab", { selected: true });
  await chosen.focus();
  for (const [key, tab] of Object.entries({ ArrowLeft: "After", ArrowRight: "Diff", End: "After", Home: "Diff" })) {
    await page.keyboard.press(key);
    await expect(chosen).toHaveText(tab);
    await expect(chosen).toBeFocused();
  }
  await expect(app.step).toContainText("simplifycfg");

  await app.tab("Before");
  await page.keyboard.press("ArrowLeft");
  await expect(app.step).not.toContainText("simplifycfg");
  await expect(chosen).toHaveText("Before");
});

test("keys select lines of the diff, in the graph too, and explain them", async ({ app, page }) => {
  await app.paste(FLAGGED);
  const selected = app.text.locator(".row.selected");
  await app.group("Lines").focus();
  for (const line of ["define", "add:", "%y = add"]) {
    await page.keyboard.press("ArrowDown");
    await expect(selected.first()).toContainText(line);
  }
  await expect(app.graph.locator(".line.selected")).toContainText("%y");
  await page.keyboard.press("Enter");
  await expect(app.text.getByText("No signed wrap")).toBeVisible();
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowUp");
  await expect(selected).toContainText("ret i32");
  await page.keyboard.press("Escape");
  await expect(selected).toHaveCount(0);
});

test("hovering explains opcodes, flags and predicates, but not names", async ({ app }) => {
  await app.paste(FLAGGED);
  const sum = app.rows().filter({ hasText: "%y = add" });
  await expect(sum.getByTitle(/^Adds integers/)).toHaveText("add");
  await expect(sum.getByTitle(/^No signed wrap/)).toHaveText("nsw");
  await expect(app.text.getByTitle("Less, as signed numbers.")).toHaveText("slt");
  await expect(app.rows().filter({ hasText: "add:" }).locator("[title]")).toHaveCount(0);
});

test("Tab reaches every pane and divider, and nothing traps it", async ({ app, page }) => {
  await app.checked();
  const reached = new Set<string | null | undefined>();
  for (let presses = 0; presses < 120 && !reached.has("Resize the details pane"); presses++) {
    await page.keyboard.press("Tab");
    reached.add(await page.evaluate(() => document.activeElement?.closest("section, .divider")?.ariaLabel));
  }
  const dividers = ["source", "graph", "details"].map((pane) => `Resize the ${pane} pane`);
  expect([...reached]).toEqual(expect.arrayContaining(["Input", "Trace", "IR", "Graph", "Details", ...dividers]));
});
