import { BUDGET_BYTES, firstLoad, total } from "./support/first-load";
import { luaVm } from "./support/llvm";
import { expect, Playground, test } from "./support/playground";

const LATE_CODE = "**/worker-rest-*.wasm";

test("what is asked for before the first step shows fits the budget", async ({ page }) => {
  const sizes = await firstLoad(page);
  expect(Object.keys(sizes)).toContain("worker_bg.wasm");
  expect(total(sizes), JSON.stringify(sizes)).toBeLessThanOrEqual(BUDGET_BYTES);
});

test("the first load is enough to step through clang's IR, and to open its links", async ({ app, page, context }) => {
  await context.route(LATE_CODE, (route) => route.abort());
  await app.visit();
  await app.openFile("lvm.ll", luaVm());
  await app.chooseFunction("luaV_execute");
  await app.goTo("simplifycfg");
  await page.reload();
  await expect(app.step).toContainText("simplifycfg");
  await expect(page.getByText("The engine crashed")).toHaveCount(0);
});

test("code that cannot be fetched later is reported, and the text is kept", async ({ app, page, context }) => {
  await context.route(LATE_CODE, (route) => route.fulfill({ status: 404 }));
  await app.visit();
  await app.paste("int main() { return 42; }");
  await expect(page.getByRole("alert")).toContainText("The engine crashed again");
  await context.unrouteAll();
  await app.click("Run again");
  await expect(app.text).toContainText("ret i32 42");
});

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
