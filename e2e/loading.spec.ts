import { BUDGET_BYTES, firstLoad, total } from "./support/first-load";
import { expect, Playground, test } from "./support/playground";

test("all that the page fetches without a click fits the budget", async ({ page }) => {
  const sizes = await firstLoad(page);
  expect(Object.keys(sizes)).toEqual(expect.arrayContaining(["worker_bg.wasm", expect.stringMatching(/^code-mirror-/)]));
  expect(total(sizes), JSON.stringify(sizes)).toBeLessThanOrEqual(BUDGET_BYTES);
});

for (const file of ["worker_bg.wasm", "start-worker.js"]) {
  test(`a worker that cannot fetch ${file} is reported, and typed text is kept`, async ({ app, page, context }) => {
    await context.route(`**/${file}`, (route) => route.fulfill({ status: 404 }));
    await app.visit();
    await expect(page.getByRole("alert")).toContainText("The engine crashed again");
    await app.paste("int main() { return 42; }");
    await expect(page.getByRole("alert")).toContainText("The engine crashed again");
    await expect(app.editor).toContainText("int main() { return 42; }");
    await context.unrouteAll();
    await app.click("Run again");
    await expect(app.text).toContainText("ret i32 42");
  });
}

test("an editor that cannot be fetched says so, and stepping works", async ({ app, page, context }) => {
  await context.route("**/code-mirror-*.js", (route) => route.abort());
  await app.visit();
  await expect(page.getByText("The editor could not be loaded")).toBeVisible();
  await app.goTo("mem2reg");
  await expect(app.rows("removed").first()).toContainText("alloca");
});

test("the page's policy allows no other origin and no inline script", async ({ page }) => {
  await new Playground(page).visit();
  // The same server under another name.
  const other = new URL("icon.svg", page.url().replace("127.0.0.1", "localhost")).href;
  const refused: string[] = [];
  await page.exposeFunction("refuse", (directive: string) => refused.push(directive));
  await page.evaluate((other) => {
    addEventListener("securitypolicyviolation", (event) => Reflect.get(window, "refuse")(event.effectiveDirective));
    fetch(other, { mode: "no-cors" }).catch(() => {});
    new Image().src = other;
    document.head.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
  }, other);
  await expect.poll(() => refused.toSorted()).toEqual(["connect-src", "img-src", "script-src-elem"]);
  await expect(page).not.toHaveTitle("ran");
});
