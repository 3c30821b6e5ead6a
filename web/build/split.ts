// Splits the workers' WebAssembly in two, so that the first step waits only for what it needs: reading
// IR, the preset `basic`, diffs, layout and links. `web/glue/late-code.ts` loads the rest on demand.
//
// The choice decides only what is downloaded when. Whatever is called is loaded.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";

/** What can wait, as patterns for the paths of Rust functions. */
const LATE = [
  /(cpp_demangle|rustc_demangle|libm)::/,
  /worker::tester::/,
  /irstep::(exec|check|import|frontend)::/,
  /irstep::passes::(?!mem2reg|constfold|constprop|cse|dce|simplifycfg|sanitize_phis|context|journal)[a-z]/,
  /irstep::view::(inside|lens|report|testing|comparison|search|dot|svg)::/,
  /irstep::view::session::Session>::(export|step_link)$/,
  /irstep::document::frozen::FrozenSteps>::of$/,
  /irstep::text::print::excerpt::/,
];

/** The exceptions: what is asked of every input. */
const EARLY = [
  /import::log::(is_log|tidy::is_untidy)$/,
  /import::pair::looks_like_pair/,
  /frontend::(Language>::of|python::listing::row)$/,
  /frontend::c::(lexer|detect)::/,
  /view::lens::show$/,
];

interface Program {
  /** Each function's name, and those that it calls directly. */
  calls: Map<string, string[]>;
  /** The functions that are exported or can be called through a pointer. */
  roots: string[];
}

function read(wasm: string): Program {
  const text = execFileSync("wasm-dis", [wasm], { encoding: "utf8", maxBuffer: 1 << 29 });
  const [head = "", ...functions] = text.split("\n (func $");
  const names = (code: string, pattern: RegExp) => Array.from(code.matchAll(pattern), ([, name = ""]) => name);
  const calls = new Map(functions.map((code) => [code.slice(0, code.search(/\s/)), names(code, /call \$([^\s()]+)/g)]));
  const entries = head.split("\n").filter((line) => /^ \((elem|export|start)/.test(line));
  return { calls, roots: names(entries.join(" "), /\$([^\s()]+)/g) };
}

/** A name without Binaryen's escapes and the crates' hashes. */
function rustName(name: string): string {
  return decodeURIComponent(name.replaceAll("%", "%25").replaceAll("\\", "%")).replaceAll(/\[[0-9a-f]+\]/g, "");
}

function isLate(path: string): boolean {
  return LATE.some((pattern) => pattern.test(path)) && !EARLY.some((pattern) => pattern.test(path));
}

/** All that can be reached without passing through a late function. */
function earlyFunctions({ calls, roots }: Program): Set<string> {
  // Late types among the generic arguments count only for a root: dropping a `None` of one is early.
  const ownPath = (name: string) => rustName(name).replace(/(?<=\w|::)<.*/, "");
  const early = new Set(roots.filter((name) => calls.has(name) && !isLate(rustName(name))));
  for (const name of early) {
    for (const callee of calls.get(name) ?? []) if (calls.has(callee) && !isLate(ownPath(callee))) early.add(callee);
  }
  return early;
}

const [site] = process.argv.slice(2);
const wasm = `${site}/worker_bg.wasm`;
// The halves of two builds do not fit together, so a cache must never mix them.
const rest = `worker-rest-${createHash("sha256").update(readFileSync(wasm)).digest("hex").slice(0, 12)}.wasm`;
const list = `${site}/early-functions`;
writeFileSync(list, [...earlyFunctions(read(wasm))].join("\n"));
execFileSync("wasm-split", [wasm, `--keep-funcs=@${list}`, `--placeholder-namespace=${rest}`, "-o1", wasm, "-o2", `${site}/${rest}`], { stdio: "inherit" });
rmSync(list);
