import { expect, type Playground, test } from "./support/playground";

const MARKUP = "<marquee id=x><script>alert(1)</script>'];&amp;";
const QUOTED = `${MARKUP}\\22];`;

/** Has the markup wherever IR can hold free text. */
const module = (result: string) => `; ${MARKUP}
@"g${QUOTED}" = constant [${MARKUP.length + 3} x i8] c"${QUOTED}"

define i32 @"f${QUOTED}"(i32 %"a${QUOTED}") "${QUOTED}"="${QUOTED}" {
"entry${QUOTED}":
  %"p${QUOTED}" = alloca i32, !note !0 ; ${MARKUP}
  store i32 %"a${QUOTED}", ptr %"p${QUOTED}"
  call i32 @puts(ptr @"g${QUOTED}")
  br label %"exit${QUOTED}"
"exit${QUOTED}":
  %"v${QUOTED}" = load i32, ptr %"p${QUOTED}"
  ret i32 ${result}
}

declare i32 @puts(ptr)
!0 = !{!"${QUOTED}"}
`;
const MODULE = module(`%"v${QUOTED}"`);

async function expectAsText(app: Playground, part = app.details): Promise<void> {
  await expect(part).toContainText("<marquee id=x>");
  await expect(app.page.locator("body marquee, body script")).toHaveCount(0);
}

test("markup in names, strings and comments stays text in each view", async ({ app, page }) => {
  await app.paste(MODULE);
  await app.goTo("mem2reg");
  for (const part of [app.editor, app.functionPicker, app.text, app.graph, app.details]) await expectAsText(app, part);

  await app.tab("Explore");
  for (const lens of ["Dominators", "Liveness"]) {
    await app.click(lens);
    await expectAsText(app);
  }
  await app.tab("Run");
  await page.getByLabel("Arguments").fill("1");
  await app.click("Run");
  await expectAsText(app, app.outcome);

  const svg = await app.download("SVG");
  const parsed = await page.evaluate((svg) => {
    const { documentElement: root } = new DOMParser().parseFromString(svg, "image/svg+xml");
    return { foreign: root.querySelectorAll("parsererror, marquee, script").length, text: root.textContent };
  }, svg);
  expect(parsed).toEqual({ foreign: 0, text: expect.stringContaining("<marquee id=x>") });
});

test("markup stays text in an error, in the list of drafts and in a log's steps", async ({ app, page }) => {
  await app.paste(module(`%"missing${QUOTED}"`));
  await expectAsText(app);
  await app.click("Examples");
  await expectAsText(app, page.getByRole("button", { name: /^define / }));
  await page.keyboard.press("Escape");

  await app.openFile("a.log", `*** IR Dump After first ***\n${MODULE}\n*** IR Dump After ${MARKUP} ***\n${module("0")}`);
  await expectAsText(app, app.steps);
  await app.checked();
  await app.steps.press("End");
  await app.tab("Check");
  await expectAsText(app);
});
