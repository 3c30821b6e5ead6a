// Each worker's entry point. Trunk's own would keep a failure to load from the page, which would
// then wait for ever.

declare function importScripts(url: string): void;
declare function wasm_bindgen(options: { module_or_path: string }): Promise<unknown>;

// The page names a worker after its program. One that starts from a blob is told where this file is.
const program = new URL(self.name, (self as { script?: string }).script ?? location.href).href;
importScripts(`${program}.js`);
wasm_bindgen({ module_or_path: `${program}_bg.wasm` }).catch(reportError);
