// The browser's history. An entry has a link in its address, and in its state the id under which
// `store.ts` keeps its document.

import { isEmbed } from "./embed";

// Safari refuses the 101st change within ten seconds. So after a burst, changes take turns.
const BURST = 20;
const TURN_MILLISECONDS = 150;
const RETRY_MILLISECONDS = 1000;
const ENTRY_KEY = "irstep entry";

/** What the browser has not taken yet. Without a fragment, the address stays. */
let change: { isPush: boolean; fragment?: string } | undefined;
let entry = "";
/** When the whole burst can be spent again. */
let restedAt = 0;
let turn: Promise<void> | undefined;

export function presentEntry(): string {
  return entry;
}

/** The id that the browser has for the entry that it is at. What was meant for another is dropped. */
export function reachedEntry(): string | undefined {
  change = undefined;
  const reloaded = entry === "" ? reloadedEntry() : undefined;
  return reloaded ?? (history.state as { entry?: string } | null)?.entry;
}

/** Chromium may lose the state of an entry that is reloaded just after it has changed, so the tab keeps the id too. */
function reloadedEntry(): string | undefined {
  if (isEmbed()) return undefined;
  try {
    const tab = sessionStorage;
    const left = tab.getItem(ENTRY_KEY) ?? undefined;
    tab.removeItem(ENTRY_KEY);
    addEventListener("pagehide", () => entry && tab.setItem(ENTRY_KEY, entry));
    const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    return arrival?.type === "reload" ? left : undefined;
  } catch {
    return undefined;
  }
}

/** Gives the entry a new id. A duplicated tab starts with the same ids, and must not share them. */
export function claimEntry(): void {
  entry = newId();
  change = { isPush: false };
  apply();
}

/** Keeps the present entry, so that Back returns to it. */
export function pushEntry(): void {
  apply();
  entry = newId();
  change = { isPush: true, fragment: "" };
  apply();
}

/** An empty fragment is taken out. If the address must wait its turn, gives the promise of that. */
export function writeAddress(fragment: string): Promise<void> | undefined {
  if (!change && fragment === location.hash.slice(1)) return undefined;
  change = { isPush: change?.isPush ?? false, fragment };
  const wait = restedAt - BURST * TURN_MILLISECONDS - performance.now();
  if (wait <= 0) return void apply();
  turn ??= new Promise((taken) => setTimeout(taken, wait)).then(() => {
    turn = undefined;
    apply();
  });
  return turn;
}

function apply(): void {
  // A frame shares its history with the page around it, and has no address bar.
  if (!change || isEmbed()) return;
  const url = new URL(location.href);
  url.hash = change.fragment ?? url.hash;
  restedAt = Math.max(restedAt, performance.now()) + TURN_MILLISECONDS;
  try {
    history[change.isPush ? "pushState" : "replaceState"]({ entry }, "", url);
    change = undefined;
  } catch {
    setTimeout(apply, RETRY_MILLISECONDS);
  }
}

function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}
