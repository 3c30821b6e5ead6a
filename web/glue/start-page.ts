// The page's entry point. Trunk's own is an inline script, which the Content-Security-Policy forbids.

const { default: start } = (await import(new URL("page.js", import.meta.url).href)) as { default: () => Promise<unknown> };
await start().catch((error: unknown) => {
  document.body.textContent = `irstep could not start (${error}). It needs a browser with WebAssembly SIMD, and must be served over HTTP.`;
});

export {};
