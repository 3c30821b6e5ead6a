//! The data layout of a module that names only its target. LLVM's tools take it from the triple.

use crate::ir::{DataLayout, Module};
use std::sync::Arc;

/// The module's `target triple`, or nothing.
fn triple(module: &Module) -> &str {
    let mut lines = module.decls.preamble.iter().map(|&line| &module[line]);
    lines.find_map(|line| line.strip_prefix("target triple = ")).unwrap_or("").trim_matches('"')
}

/// The parts of the target's layout that differ from LLVM's defaults and decide where things are.
fn layout_of(triple: &str) -> Option<&'static str> {
    let has = |part| triple.contains(part);
    Some(match triple.split('-').next()? {
        "" | "unknown" => "",
        "x86_64" | "amd64" if !triple.ends_with("x32") => "i64:64-i128:128-f80:128",
        "i386" | "i486" | "i586" | "i686" if has("windows") => "p:32:32-i64:64-i128:128-f80:128",
        "i386" | "i486" | "i586" | "i686" if has("apple") => "p:32:32-i128:128-f64:32-f80:128",
        "i386" | "i486" | "i586" | "i686" => "p:32:32-i128:128-f64:32-f80:32",
        "aarch64" | "arm64" | "arm64e" | "riscv64" | "wasm64" | "powerpc64le" | "ppc64le"
        | "mips64el" | "loongarch64" | "nvptx64" | "bpfel" => "i64:64-i128:128",
        "aarch64_be" | "powerpc64" | "ppc64" | "mips64" | "sparcv9" => "E-i64:64-i128:128",
        "s390x" => "E-i64:64-f128:64-v128:64",
        "riscv32" | "mipsel" => "p:32:32-i64:64",
        "wasm32" => "p:32:32-i64:64-i128:128",
        "powerpc" | "mips" => "E-p:32:32-i64:64",
        arm if arm.starts_with("arm") || arm.starts_with("thumb") => {
            (!arm.contains("eb") && has("eabi")).then_some("p:32:32-i64:64-v128:64")?
        }
        _ => return None,
    })
}

/// Gives the module its target's layout, unless it states one. The error says why it cannot be run.
pub fn adopt_layout(module: &mut Module) -> Result<(), String> {
    if module.knows_layout() {
        return Ok(());
    }
    let triple = triple(module);
    let layout =
        layout_of(triple).and_then(|text| DataLayout::parse(text).ok()).ok_or_else(|| {
            format!("irstep does not know the layout of `{triple:.60}`: add a `target datalayout`")
        })?;
    let decls = Arc::make_mut(&mut module.decls);
    decls.data_layout = layout;
    decls.lay_out_structs(&module.pool);
    Ok(())
}
