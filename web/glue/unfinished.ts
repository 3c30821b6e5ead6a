// A write to IndexedDB is lost if the page goes away before it ends, and one with a long text is slow.
// `localStorage` is written at once, so it carries such a write over to the next page.

const KEY = "irstep unfinished";

/** Leaves what `unfinished` gives when the page goes away, unless that is undefined. */
export function leaveOnExit(unfinished: () => unknown): void {
  addEventListener("pagehide", () => {
    const write = unfinished();
    try {
      if (write) localStorage.setItem(KEY, JSON.stringify(write));
    } catch {
      // It is full or blocked. The write itself may still end in time.
    }
  });
  // A page that Back has revived finishes its own write.
  addEventListener("pageshow", (event) => event.persisted && takeLeft());
}

/** What the last page has left, once. */
export function takeLeft(): unknown {
  try {
    const json = localStorage.getItem(KEY);
    localStorage.removeItem(KEY);
    return json === null ? undefined : JSON.parse(json);
  } catch {
    return undefined;
  }
}
