import { readFileSync } from "node:fs";
import { expect, type Playground, test } from "./support/playground";

const lessons = JSON.parse(readFileSync("static/lessons/index.json", "utf8")) as { title: string }[];
const note = (app: Playground) => app.page.getByRole("region", { name: "Note" });

async function writeNote(app: Playground, text: string): Promise<void> {
  await app.click("Lessons");
  await app.click(/^Write notes/);
  await app.page.keyboard.type(text);
  await app.settled();
}

for (const { title } of lessons) {
  test(`the lesson "${title}" has words for each step, and what it offers shows`, async ({ app }) => {
    await app.click("Lessons");
    await app.page.getByRole("button", { name: title }).click();
    await expect(note(app).getByRole("heading")).toHaveText(title);
    for (let index = 1; ; index++) {
      await app.settled();
      await expect(note(app)).toContainText(`${index} of `);
      if (await app.button("Show me").isVisible()) {
        await app.click("Show me");
        await expect(app.group("Lens").getByRole("status").first()).not.toBeEmpty();
      }
      if (await app.button("Next note").isDisabled()) break;
      await app.click("Next note");
    }
    await expect(app.button("Next step")).toBeDisabled();
  });
}

test("a lesson that cannot be fetched is named, and the text stays", async ({ app }) => {
  await app.page.route("**/lessons/*.ll", (route) => route.fulfill({ status: 404 }));
  await app.click("Lessons");
  await app.page.getByRole("button", { name: lessons[0].title }).click();
  await expect(app.page.getByRole("alert")).toContainText("404");
  await expect(app.editor).toContainText("@sum");
});

test("a teacher's notes travel as text, in a link that is frozen by default", async ({ app, elsewhere }) => {
  const words = "<img src=x onerror=alert(1)> merges `latch`";
  await writeNote(app, words);
  await app.page.getByRole("textbox", { name: "Title" }).fill("<b>Week 3</b>");
  await app.click("Done");
  await app.click("Share");
  await expect(app.page.getByRole("radio", { name: "Frozen link" })).toBeChecked();
  const link = await app.page.getByRole("textbox", { name: "Permalink" }).inputValue();
  expect(link).toMatch(/\.frozen$/);

  const student = await elsewhere(link);
  await expect(note(student).getByRole("heading")).toHaveText("<b>Week 3</b>");
  await expect(note(student)).toContainText(words.replaceAll("`", ""));
  await expect(note(student).locator("img, b")).toHaveCount(0);
  await student.goTo("mem2reg");
  await expect(note(student)).toContainText("This step has no note");
  await student.click("Next note");
  await expect(student.step).toContainText("simplifycfg");
});

test("a note outlives a pipeline without its step, and a visit without the link", async ({ app }) => {
  await writeNote(app, "Kept");
  await app.click("Done");
  await app.setPipeline("dce");
  await expect(note(app)).toContainText("Kept for steps that this pipeline lacks: 1 note");
  await app.setPipeline("basic");
  await app.visit("./");
  await app.goTo("simplifycfg");
  await expect(note(app)).toContainText("Kept");
});

test("Share gives a frame for an embed, frozen by default", async ({ app }) => {
  await app.click("Share");
  await app.page.getByRole("checkbox", { name: "Embed" }).check();
  await app.settled();
  await app.click("Copy HTML");
  expect(await app.clipboard()).toMatch(/^<iframe src="http[^"]*\/dist\/\?embed#v1\.[^"]*\.frozen"/);
});

test("an exercise keeps the checker's marks back until they are asked for", async ({ app }) => {
  await app.click("Lessons");
  await app.click(/^Find the miscompile/);
  await app.tab("Check");
  await expect(app.steps.getByRole("img")).toHaveCount(0);
  await app.steps.press("End");
  await app.settled();
  await expect(app.details.getByRole("tabpanel")).toHaveText("The verdicts are hidden until you reveal them.");
  await app.click("Reveal the verdicts");
  await app.checked();
  await expect(app.steps.locator('[data-verdict="differs"]')).toHaveCount(1);
});
