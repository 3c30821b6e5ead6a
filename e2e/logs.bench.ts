// Prints how long the page takes to show the first diff of a large log, and its memory. It asserts no speed.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import type { Browser, Page } from "@playwright/test";
import { luaFile } from "./support/llvm";
import { firstDiffMilliseconds, median } from "./support/measure";
import { Playground, test } from "./support/playground";

const BYTES = 180_000_000;
const RUNS = 5;
const KINDS = {
  "-print-after-all": ["lvm.c", "lparser.c", "lcode.c", "lstrlib.c"],
  "-print-changed -print-module-scope": ["lvm.c"],
};

/** The start of clang's log for these files of Lua as one unit. Making it takes a while, so it is kept. */
function log(flags: string, sources: string[]): string {
  const path = `target/bench/${flags.replaceAll(" ", "")}.log`;
  mkdirSync("target/bench", { recursive: true });
  const script = 'clang-22 -w -O2 -x c -S -emit-llvm -o /dev/null "$@" /dev/null 2>&1 | head -c "$BYTES" > "$LOG"';
  const options = [...flags.split(" ").flatMap((flag) => ["-mllvm", flag]), ...sources.flatMap((name) => ["-include", luaFile(name)])];
  if (!existsSync(path)) execFileSync("sh", ["-c", script, "sh", ...options], { env: { ...process.env, BYTES: String(BYTES), LOG: path } });
  return path;
}

/** The resident memory of the largest renderer, now or at its peak. */
async function rendererBytes(browser: Browser, field: "VmRSS" | "VmHWM"): Promise<number> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const status = (id: number) => (existsSync(`/proc/${id}`) ? readFileSync(`/proc/${id}/status`, "utf8") : "");
  const kibibytes = (id: number) => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status(id))?.[1] ?? 0);
  return 1024 * Math.max(...processInfo.filter(({ type }) => type === "renderer").map(({ id }) => kibibytes(id)));
}

async function readingSeconds(page: Page, path: string): Promise<number> {
  await page.setContent("<input type=file>");
  await page.locator("input").setInputFiles(path);
  return page.locator("input").evaluate(async (input: HTMLInputElement) => {
    const start = performance.now();
    await input.files?.[0].text();
    return (performance.now() - start) / 1000;
  });
}

for (const [flags, sources] of Object.entries(KINDS)) {
  test(flags, async ({ browser }) => {
    test.setTimeout(1_200_000);
    const path = log(flags, sources);
    const [reading, showing, memory]: number[][] = [[], [], []];
    for (let run = 0; run < RUNS; run++) {
      const blank = await browser.newPage();
      reading.push(await readingSeconds(blank, path));
      await blank.close();
      const app = new Playground(await browser.newPage());
      await app.visit();
      await app.checked();
      const idle = await rendererBytes(browser, "VmRSS");
      showing.push((await firstDiffMilliseconds(app.page, path)) / 1000);
      memory.push((await rendererBytes(browser, "VmHWM")) - idle);
      await app.page.close();
    }
    const [size, read, shown, used] = [statSync(path).size, median(reading), median(showing), median(memory)];
    const megabytes = (bytes: number) => `${Math.round(bytes / 1e6)} MB`;
    const cells = [megabytes(size), `${read.toFixed(2)} s`, `${shown.toFixed(2)} s`, (shown / read).toFixed(1), megabytes(used), (used / size).toFixed(1)];
    console.log(`| \`${flags}\` | ${cells.join(" | ")} |`);
  });
}
