//! Reads the file tests in `tests/files`, whose inputs other tests use too.

use crate::tools;

pub const DIVIDER: &str = "; ---- expected ----\n";

pub struct Case {
    pub path: std::path::PathBuf,
    pub input: String,
    pub pipeline: String,
}

pub fn cases() -> Vec<Case> {
    let read = |path: std::path::PathBuf| {
        let input =
            std::fs::read_to_string(&path).unwrap().split(DIVIDER).next().unwrap().to_owned();
        let pipeline =
            input.lines().next().unwrap().strip_prefix("; passes:").unwrap().trim().to_owned();
        Case { path, input, pipeline }
    };
    tools::files(&test_dir("files"), "ll").into_iter().map(read).collect()
}

pub fn test_dir(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}
