import { execFileSync, spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { existsSync, mkdirSync, readdirSync } from "node:fs";

const OUTPUT = { encoding: "utf8", maxBuffer: 1 << 28 } as const;

/** What LLVM has to say against a module; empty if it accepts it. */
export function llvmErrors(ir: string): string {
  const opt = spawnSync("opt-22", ["-disable-output", "-passes=verify"], { ...OUTPUT, input: ir });
  if (opt.error) throw opt.error;
  return opt.status === 0 ? "" : `status ${opt.status}: ${opt.stderr}`;
}

/** What clang says while it compiles C at -O2 with these further flags. */
export function clangLog(source: string, flags: string): string {
  const clang = spawnSync("clang-22", `-O2 -x c -c - -o /dev/null ${flags}`.split(" "), { ...OUTPUT, input: source });
  if (clang.status !== 0) throw clang.error ?? new Error(clang.stderr);
  return clang.stderr;
}

/** The log that the manual's command for clang writes. */
export function manualLog(source: string): string {
  const remarks = "-Rpass=.* -Rpass-missed=.* -Rpass-analysis=loop-vectorize";
  return clangLog(source, `-S -emit-llvm -fno-discard-value-names -gline-tables-only ${remarks} -mllvm -print-changed -mllvm -print-module-scope`);
}

/** What `opt` makes of a module with these passes. */
export function llvmPasses(ir: string, passes: string): string {
  return execFileSync("opt-22", ["-S", `-passes=${passes}`], { ...OUTPUT, input: ir });
}

/** Lua 5.4's interpreter loop, as clang emits it at -O0. */
export function luaVm(): string {
  return execFileSync("clang-22", ["-O0", "-S", "-emit-llvm", "-o", "-", luaFile("lvm.c")], OUTPUT);
}

/** The path of all of Lua 5.4 as one module. Making it takes a while, so it is kept. */
export function luaModule(): string {
  const folder = "target/bench/lua";
  const script = 'clang-22 -w -c -emit-llvm -O0 -Xclang -disable-O0-optnone -fno-discard-value-names "$0"/*.c && llvm-link-22 -S -o lua.ll *.bc';
  mkdirSync(folder, { recursive: true });
  if (!existsSync(`${folder}/lua.ll`)) execFileSync("sh", ["-c", script, luaFile(".")], { cwd: folder });
  return `${folder}/lua.ll`;
}

/** The path of a file of Lua 5.4, from the `lua-src` crate. */
export function luaFile(name: string): string {
  const metadata = execFileSync("cargo", ["metadata", "--locked", "--format-version=1"], OUTPUT);
  const { packages } = JSON.parse(metadata) as { packages: { name: string; manifest_path: string }[] };
  const crate = packages.find(({ name }) => name === "lua-src");
  if (!crate) throw new Error("the workspace does not depend on lua-src");
  const root = dirname(crate.manifest_path);
  const release = readdirSync(root).find((name) => name.startsWith("lua-5.4"));
  if (!release) throw new Error(`${root} holds no Lua 5.4`);
  return join(root, release, name);
}
