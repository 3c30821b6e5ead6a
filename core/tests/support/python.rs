//! Running CPython, which makes bytecode listings and judges what we make of them.

use std::path::PathBuf;
use std::process::{Command, Output};

pub const VERSIONS: [&str; 4] = ["3.11", "3.12", "3.13", "3.14"];

/// Runs the Python that `./x test` installed, or else the one on the `PATH`, on `source`.
pub fn python(version: &str, args: &[&str], source: &str) -> Output {
    let variable = |name| std::env::var_os(name).filter(|v| !v.is_empty()).map(PathBuf::from);
    let cache = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
    let name = format!("python{version}");
    let installed = cache.map(|cache| cache.join("irstep").join(&name).join("bin").join(&name));
    let program = installed.filter(|path| path.exists()).unwrap_or(name.into());
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("prog.py"), source).unwrap();
    let output = Command::new(&program).args(args).arg("prog.py").current_dir(&folder).output();
    output.unwrap_or_else(|error| panic!("{program:?}: {error}; `./x test` installs it"))
}
