import AxeBuilder from "@axe-core/playwright";
import { expect, type Frame, type Page } from "@playwright/test";

export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

/** The same link, as an embed. */
export function embedded(link: string): string {
  return link.replace("#", "?embed#");
}

export async function expectNoSidewaysScroll(page: Page | Frame): Promise<void> {
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
  expect(overflow).toBe(0);
}

/** Fails the test, without ending it, if axe finds something serious or critical. */
export async function audit(page: Page, state: string): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).options({ resultTypes: ["violations"] }).analyze();
  const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const faults = grave.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)} ${node.any[0]?.message ?? ""}`));
  expect.soft(faults, state).toEqual([]);
}
