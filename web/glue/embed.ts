// What a page in someone else's `<iframe>` does differently.

export function isEmbed(): boolean {
  return new URLSearchParams(location.search).has("embed");
}

/** The address of the whole playground for this fragment or, if it is empty, the present one. */
export function fullPage(fragment: string): string {
  const url = new URL(location.href);
  url.searchParams.delete("embed");
  if (fragment) url.hash = fragment;
  return url.href;
}

// A reader who scrolls past the embed must not get caught in its graph.
function leaveWheelToHost(event: WheelEvent): void {
  const canvas = event.target instanceof Element && event.target.closest(".canvas");
  const zooms = event.ctrlKey || event.metaKey;
  if (canvas && !zooms && !canvas.matches(":focus-within")) event.stopPropagation();
}

if (isEmbed()) addEventListener("wheel", leaveWheelToHost, { capture: true, passive: true });

// A sandboxed frame has no origin, and so may start a worker only from a blob of its own.
if (origin === "null") {
  globalThis.Worker = class extends Worker {
    constructor(script: string | URL, options?: WorkerOptions) {
      const start = `self.script = ${JSON.stringify(new URL(script, location.href))}; importScripts(self.script);`;
      super(URL.createObjectURL(new Blob([start], { type: "text/javascript" })), options);
    }
  };
}
