import { execFileSync } from "node:child_process";

/** The path of an installed browser. A variable of its name in capitals chooses another. */
export function installed(browser: "chromium" | "firefox"): string {
  return execFileSync("which", [process.env[browser.toUpperCase()] ?? browser], { encoding: "utf8" }).trim();
}
