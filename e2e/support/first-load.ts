import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, type Page } from "@playwright/test";
import { Playground } from "./playground";

export const BUDGET_BYTES = 3_000_000;

export const total = (sizes: Record<string, number>): number => Object.values(sizes).reduce((sum, size) => sum + size);

/** The gzipped size of each file that the page or its workers ask for without a click. */
export async function firstLoad(page: Page): Promise<Record<string, number>> {
  const files = new Set<string>();
  await page.context().route("**/dist/**", async (route) => {
    const isDocument = route.request().isNavigationRequest();
    files.add(isDocument ? "index.html" : new URL(route.request().url()).pathname.replace("/dist/", ""));
    await route.continue();
  });
  const app = new Playground(page);
  await app.visit();
  await app.checked();
  await expect(app.editor).toBeVisible();
  await page.evaluate(async () => void (await document.fonts.ready));
  return Object.fromEntries([...files].map((file) => [file, gzipSync(readFileSync(`dist/${file}`)).length]));
}
