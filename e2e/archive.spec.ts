import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { chromium, firefox } from "@playwright/test";
import { installed } from "./support/browsers";
import { llvmErrors, luaVm } from "./support/llvm";
import { expect, Playground, test as base } from "./support/playground";

/** A plain host, which does not know the type of WebAssembly. */
const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

const test = base.extend<{ site: string }>({
  site: async ({ baseURL }, use) => {
    const root = mkdtempSync(join(tmpdir(), "irstep-"));
    mkdirSync(join(root, "courses/compilers"), { recursive: true });
    execFileSync("tar", ["-xzf", "target/irstep-site.tar.gz", "-C", join(root, "courses/compilers")]);
    const server = createServer(async (request, response) => {
      const path = new URL(String(request.url), baseURL).pathname.replace(/\/$/, "/index.html");
      const body = await readFile(join(root, path)).catch(() => undefined);
      response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" }).end(body);
    });
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/courses/compilers/irstep/`);
    server.close();
    rmSync(root, { recursive: true });
  },
});

const BROWSERS = {
  Chromium: () => chromium.launch({ executablePath: installed("chromium") }),
  Firefox: () => firefox.launch({ channel: "moz-firefox", executablePath: installed("firefox") }),
};

for (const [name, launch] of Object.entries(BROWSERS)) {
  test(`the unpacked archive steps, checks and shares in ${name}`, async ({ site }) => {
    const browser = await launch();
    try {
      const app = new Playground(await browser.newPage({ permissions: [] }));
      await app.visit(site);
      await app.openFile("lvm.ll", luaVm());
      await app.chooseFunction("luaV_idiv");
      await app.goTo("Input");
      await app.steps.press("ArrowDown");
      await expect(app.step).toContainText("mem2reg");
      await expect(app.rows("removed").first()).toContainText("alloca");
      await app.goTo("simplifycfg");
      await expect(app.graph.locator("[data-block][data-change=removed]")).not.toHaveCount(0);
      await expect(app.verdict).toContainText("No difference");
      expect(llvmErrors(await app.download("Download"))).toBe("");

      const other = new Playground(await browser.newPage({ permissions: [] }));
      await other.visit(app.page.url());
      expect(await other.shown()).toEqual(await app.shown());

      await other.editor.press("ControlOrMeta+a");
      await other.page.keyboard.type("int f() { return 6 * 7; }");
      await expect(other.functionPicker).toHaveText("@f");
      await expect(other.text).toContainText("ret i32 42");
      await other.visit(site);
      await expect(other.editor).toContainText("6 * 7");
    } finally {
      await browser.close();
    }
  });
}
