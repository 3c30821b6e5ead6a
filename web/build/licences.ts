// Prints the licences of all that the site is made of: irstep, the crates in its WebAssembly, and the
// npm packages in its bundles. A text that several share is printed once.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

interface Part {
  name: string;
  folder: string;
  licence: string;
}

const lines = (command: string) => {
  const [program = "", ...words] = command.split(" ");
  return execFileSync(program, words, { encoding: "utf8", maxBuffer: 1 << 28 }).trim().split("\n");
};

function crates(): Part[] {
  const target = "wasm32-unknown-unknown";
  const tree = lines(`cargo tree --locked -p irstep-web --target ${target} -e normal,no-proc-macro --prefix none`);
  const linked = new Set(tree.map((line) => line.split(" ", 2).join(" ")));
  const { packages } = JSON.parse(lines(`cargo metadata --locked --format-version=1 --filter-platform ${target}`).join("")) as {
    packages: { name: string; version: string; manifest_path: string; license: string; source: string | null }[];
  };
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map(({ name, manifest_path, license }) => ({ name, folder: dirname(manifest_path), licence: license }));
}

function npmPackages(): Part[] {
  return lines("npm ls --omit=dev --all --parseable").map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as { name: string; license: string };
    return { name, folder, licence: license };
  });
}

function texts({ folder, licence }: Part): string[] {
  const files = readdirSync(folder, { withFileTypes: true }).filter((file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name));
  return files.length ? files.map(({ name }) => readFileSync(join(folder, name), "utf8").trim()) : [`Licensed under ${licence}.`];
}

const users = new Map<string, string[]>();
for (const part of [...npmPackages(), ...crates()]) {
  for (const text of texts(part)) users.set(text, [...(users.get(text) ?? []), part.name]);
}
for (const [text, names] of users) console.log(`==> ${names.join(", ")} <==\n\n${text}\n`);
