import { isEmbed } from "./embed";

const RETRY_MILLISECONDS = 1000;

let retry: number | undefined;

/** Puts a fragment in the address bar, or takes it out if it is empty, without navigating. */
export function writeAddress(fragment: string): void {
  // An embed has no address bar, and its link falls back on the fragment that it came with.
  if (isEmbed()) return;
  clearTimeout(retry);
  const url = new URL(location.href);
  url.hash = fragment;
  if (url.href === location.href) return;
  // Browsers ignore or refuse a burst of changes, so look again once it has passed.
  retry = setTimeout(writeAddress, RETRY_MILLISECONDS, fragment);
  history.replaceState(null, "", url);
}

/** Keeps the present address in the history, so that Back returns to it. */
export function pushAddress(): void {
  // A frame shares its history with the page around it.
  if (!isEmbed()) history.pushState(null, "", location.href);
}

addEventListener("hashchange", () => clearTimeout(retry));
