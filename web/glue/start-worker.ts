// The workers' entry point. Trunk's own would keep a failure to load from the page, which would
// then wait for ever.

declare function importScripts(url: string): void;
declare function wasm_bindgen(options: { module_or_path: string }): Promise<WebAssembly.Exports>;

// A worker that starts from a blob is told where this file is.
const folder = new URL(".", (self as { script?: string }).script ?? location.href).href;
importScripts(`${folder}worker.js`);
wasm_bindgen({ module_or_path: `${folder}worker_bg.wasm` }).catch(reportError);
