//! The command as a shell sees it, as `$IRSTEP`.

use std::process::Command;

/// Runs a shell command in a folder that holds these files. Gives its status, output and messages.
pub fn shell(command: &str, files: &[(&str, &str)]) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let mut shell = Command::new("sh");
    let result = shell
        .args(["-c", command])
        .env("IRSTEP", env!("CARGO_BIN_EXE_irstep"))
        .current_dir(&folder)
        .output()
        .unwrap();
    (
        result.status.code().unwrap(),
        String::from_utf8(result.stdout).unwrap(),
        String::from_utf8(result.stderr).unwrap(),
    )
}

pub fn check(args: &str, files: &[(&str, &str)]) -> (i32, serde_json::Value) {
    let (status, stdout, stderr) = shell(&format!("$IRSTEP check --json {args}"), files);
    (status, serde_json::from_str(&stdout).expect(&stderr))
}

/// Each result as "step function outcome".
pub fn outcomes(report: &serde_json::Value) -> Vec<String> {
    let line = |it: &serde_json::Value| {
        format!("{} {} {}", it["step"], it["function"], it["outcome"]).replace('"', "")
    };
    report["results"].as_array().unwrap().iter().map(line).collect()
}
