// The worker's entry point. Trunk's own would keep a failure to load from the page, which would
// then wait for ever.

declare function importScripts(url: string): void;
declare function wasm_bindgen(options: { module_or_path: string }): Promise<unknown>;

importScripts("worker.js");
wasm_bindgen({ module_or_path: "worker_bg.wasm" }).catch(reportError);
