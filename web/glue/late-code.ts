// Loads the part of the engine that `web/build/split.ts` moved out, when it is first called.
//
// Each function that was moved is an import. Its module's name is the file that has it, and its own
// name is its place in a table, which that file fills in.

type Instantiate = (source: never, imports?: WebAssembly.Imports) => Promise<WebAssembly.WebAssemblyInstantiatedSource>;

/** Runs `start`, which instantiates the engine. wasm-bindgen's code takes no further imports, so they are slipped in. */
export async function withLateCode(folder: string, start: () => Promise<unknown>): Promise<void> {
  let primary: WebAssembly.Exports;
  const standIn = (file: string, place: number) => (...values: unknown[]) => {
    new WebAssembly.Instance(new WebAssembly.Module(download(folder + file)), { primary });
    const tables = Object.values(primary).filter((exported) => exported instanceof WebAssembly.Table);
    return tables.at(-1)?.get(place)(...values);
  };
  const standIns = (file: string) => new Proxy({}, { get: (_, place: string) => standIn(file, Number(place)) });
  const extended = (instantiate: Instantiate): Instantiate => async (source, imports = {}) => {
    const made = await instantiate(source, new Proxy(imports, { get: (_, name: string) => imports[name] ?? standIns(name) }));
    primary = made.instance.exports;
    return made;
  };
  Object.assign(WebAssembly, {
    instantiate: extended(WebAssembly.instantiate),
    instantiateStreaming: extended(WebAssembly.instantiateStreaming),
  });
  await start();
}

/** The engine is in the middle of a call, so this cannot wait for a promise. */
function download(address: string): ArrayBuffer {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`the server answers ${request.status} for ${address}; reload the page`);
  return request.response;
}
