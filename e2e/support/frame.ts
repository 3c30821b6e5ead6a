import AxeBuilder from "@axe-core/playwright";
import { expect, type Frame, type Page } from "@playwright/test";
import type { Playground } from "./playground";

export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

/** The same link, as an embed. */
export function embedded(link: string): string {
  return link.replace("#", "?embed#");
}

/** Opens the first lesson at the step that changes something, whose note offers a lens. */
export async function openLesson(app: Playground): Promise<void> {
  await app.click("Lessons");
  await app.click(/^Building SSA form/);
  await expect(app.page.getByRole("region", { name: "Note" })).toBeVisible();
  await app.settled();
  await app.page.keyboard.press("n");
  await app.settled();
}

export async function expectNoSidewaysScroll(page: Page | Frame): Promise<void> {
  const overflow = await page.evaluate(() => [...document.querySelectorAll("html, .app")].map((box) => box.scrollWidth - box.clientWidth));
  expect(overflow).toEqual([0, 0]);
}

/** Fails the test, without ending it, if axe finds something serious or critical. */
export async function audit(page: Page, state: string): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).options({ resultTypes: ["violations"] }).analyze();
  const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const faults = grave.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)} ${node.any[0]?.message ?? ""}`));
  expect.soft(faults, state).toEqual([]);
}
