import { expect, test } from "./support/playground";

/** A long function with a harmless change at its top and `division` in its middle. */
function long(unused: number, division: string): string {
  const chain = (name: string, from: string) =>
    Array.from({ length: 150 }, (_, at) => `  %${name}${at} = xor i32 ${at ? `%${name}${at - 1}` : from}, 0\n`).join("");
  return `define i32 @long(i32 %x) {
entry:
  %unused = add i32 %x, ${unused}
${chain("a", "%x")}  br label %middle
middle:
  %div = ${division}
  br label %rest
rest:
${chain("b", "%div")}  ret i32 %b149
}
`;
}

const FILES = { "before.ll": long(1, "sdiv i32 %a149, 2"), "after.ll": long(2, "ashr i32 %a149, 1") };

test("Differs and First bad step go to the instruction where the runs part", async ({ app, page }) => {
  await app.openFiles(FILES);
  await app.checked();
  const selected = app.text.locator(".row.selected").last();
  await app.verdict.getByRole("button", { name: "Differs" }).click();
  await expect(app.group("Where the runs part")).toContainText("%div is 0 before, and -1 after.");
  await expect(selected).toContainText("%div = ashr");
  await expect(selected).toBeInViewport();
  await expect(app.block("middle")).toBeInViewport();

  await page.keyboard.press("Escape");
  await app.goTo("Input");
  await app.rows().filter({ hasText: "%a149 = " }).click();
  await app.click(/^First bad step/);
  await expect(selected).toContainText("%div = ashr");
  await expect(selected).toBeInViewport();
});

test("Replay puts both runs' values beside the lines of its own step", async ({ app }) => {
  await app.openFiles(FILES);
  await app.checked();
  await app.tab("Check");
  await app.click("Replay");
  const value = (line: string) => app.rows().filter({ hasText: line }).locator(".replayed-value");
  await expect(value("%a149 = ")).toHaveAttribute("data-value", "-1");
  await expect(value("%div = sdiv")).toHaveAttribute("data-value", "0");
  await expect(value("%div = ashr")).toHaveAttribute("data-value", "-1");
  await expect(value("%div = ashr")).toBeInViewport();
  await expect(value("%b0 = ")).toHaveAttribute("data-value", "0 → -1");
  const isBesideItsLine = (it: Element) => it.getBoundingClientRect().top === it.parentElement?.getBoundingClientRect().top;
  expect(await value("%b0 = ").evaluate(isBesideItsLine)).toBe(true);
  await app.goTo("Input");
  await expect(app.text.locator(".replayed-value")).toHaveCount(0);
});

/** Prints 2,000 lines of 80 bytes, which is more than the page keeps, and exits with 3. */
const LINE = "x".repeat(79);
const TALKATIVE = `@line = constant [80 x i8] c"${LINE}\\00"
declare i32 @puts(ptr)
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %printed = call i32 @puts(ptr @line)
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 2000
  br i1 %again, label %loop, label %exit
exit:
  ret i32 3
}
`;

test("Run holds all of the output and the exit status to the expected ones", async ({ app, page }) => {
  await app.paste(TALKATIVE);
  await app.tab("Run");
  const expectation = app.outcome.locator(".expectation");
  for (const [end, said] of [
    [`${LINE}\n3`, "The output and the exit status match."],
    [`${LINE}\n0`, "It exits with status 3, but 0 is expected."],
    ["last\n3", `On line 2000 it prints ${LINE}, but last is expected.`],
  ] as const) {
    // Typing this much would take the browser a long time.
    await page.getByLabel("Expected output").evaluate((field: HTMLTextAreaElement, text) => {
      field.value = text;
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }, `${LINE}\n`.repeat(1999) + end);
    await expect(expectation).toHaveCount(0);
    await app.settled();
    await app.click("Run");
    await expect(expectation).toContainText(said);
  }
  await expect(app.outcome).toContainText("Only the first 128 KiB are shown.");
});
