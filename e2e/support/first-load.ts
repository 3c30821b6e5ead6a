import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { Playground } from "./playground";

export const BUDGET_BYTES = 1_000_000;

export const total = (sizes: Record<string, number>): number => Object.values(sizes).reduce((sum, size) => sum + size);

/** The gzipped size of each file that the page or its workers ask for before the first step shows. */
export async function firstLoad(page: Page): Promise<Record<string, number>> {
  const files = new Set<string>();
  await page.context().route("**/dist/**", async (route) => {
    const isDocument = route.request().isNavigationRequest();
    const isShown = !isDocument && (await page.locator("[data-block]").count()) > 0;
    if (!isShown) files.add(isDocument ? "index.html" : new URL(route.request().url()).pathname.replace("/dist/", ""));
    await route.continue();
  });
  const app = new Playground(page);
  await app.visit();
  await app.checked();
  return Object.fromEntries([...files].map((file) => [file, gzipSync(readFileSync(`dist/${file}`)).length]));
}
