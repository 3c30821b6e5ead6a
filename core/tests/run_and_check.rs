//! `irstep run` and `irstep check`, as a shell sees them.

use std::process::Command;

/// Reads a number, prints its double, and exits with 3. `@twice` is right unless it is replaced.
const PROGRAM: &str = "declare i32 @getint()
declare void @putint(i32)
define internal i32 @twice(i32 %n) {
  %slot = alloca i32
  store i32 %n, ptr %slot
  %x = load i32, ptr %slot
  %r = mul i32 %x, 2
  ret i32 %r
}
define i32 @main() {
  %n = call i32 @getint()
  %r = call i32 @twice(i32 %n)
  call void @putint(i32 %r)
  ret i32 3
}
";

/// Runs a shell command in a folder that holds these files. Gives its status, output and messages.
fn shell(command: &str, files: &[(&str, &str)]) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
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

fn check(args: &str, files: &[(&str, &str)]) -> (i32, serde_json::Value) {
    let (status, stdout, stderr) = shell(&format!("$IRSTEP check --json {args}"), files);
    (status, serde_json::from_str(&stdout).expect(&stderr))
}

#[test]
fn run_passes_on_input_output_and_status() {
    let files = [("a.ll", PROGRAM)];
    assert_eq!(
        shell("echo 21 | $IRSTEP run a.ll -p basic", &files),
        (3, "42".into(), String::new())
    );
    assert_eq!(
        shell("$IRSTEP run a.ll --function twice -- -4", &files),
        (0, "returns -8\n".into(), String::new())
    );
    let (status, _, message) = shell("$IRSTEP run a.ll --function twice -- 1.5", &files);
    assert!(status == 2 && message.contains("`1.5` is no `i32`"), "{message}");
}

#[test]
fn run_exits_with_70_on_undefined_behaviour_or_a_limit() {
    let (status, _, message) = shell(
        "echo 1 | $IRSTEP run a.ll",
        &[("a.ll", &PROGRAM.replace("mul i32 %x, 2", "sdiv i32 %x, 0"))],
    );
    assert!(
        status == 70
            && ["divides by zero", "in @twice: %r = sdiv", "in @main: %r = call"]
                .iter()
                .all(|part| message.contains(part)),
        "{message}"
    );
    let (status, _, message) = shell("echo 1 | $IRSTEP run a.ll --fuel 3", &[("a.ll", PROGRAM)]);
    assert!(status == 70 && message.contains("out of fuel"), "{message}");
}

#[test]
fn check_gives_each_verdict_its_status() {
    let (status, report) = check("a.ll -p basic", &[("a.ll", PROGRAM)]);
    assert!(
        status == 0
            && report["verdict"] == "no-difference"
            && report["first_bad_step"].is_null()
            && report["runs"].as_u64() > Some(100),
        "{report}"
    );
    let (status, report) =
        check("a.ll b.ll", &[("a.ll", PROGRAM), ("b.ll", &PROGRAM.replace("%x, 2", "%x, 3"))]);
    assert!(
        status == 1
            && report["verdict"] == "differs"
            && report["first_bad_step"]["function"] == "twice"
            && report["first_bad_step"]["entry"] == "main",
        "{report}"
    );
    let (status, report) =
        check("a.ll b.ll", &[("a.ll", PROGRAM), ("b.ll", &PROGRAM.replace("%x, 2", "%r, 2"))]);
    assert!(
        status == 1
            && report["verdict"] == "invalid"
            && report["first_bad_step"]["pass"] == "after",
        "{report}"
    );
    let (status, report) = check("a.ll", &[("a.ll", PROGRAM)]);
    assert!(status == 3 && report["verdict"] == "unchecked", "{report}");
}

#[test]
fn an_internal_functions_contract_may_change_with_its_callers() {
    let after = PROGRAM.replace("mul i32 %x, 2", "mul i32 %x, 1").replace(
        "  call void @putint(i32 %r)",
        "  %d = add i32 %r, %r\n  call void @putint(i32 %d)",
    );
    assert_eq!(check("a.ll b.ll", &[("a.ll", PROGRAM), ("b.ll", &after)]).0, 0);
}

#[test]
fn the_input_is_held_to_what_is_expected_of_it() {
    let with = |program: &str, expected: &str| {
        check(
            "a.ll -p basic --input in --expect out",
            &[("a.ll", program), ("in", "21\r\n"), ("out", expected)],
        )
    };
    assert_eq!(with(PROGRAM, "42\r\n3\r\n").0, 0);
    for (program, expected, cause) in [
        (PROGRAM, "43\n3", "prints `42`, but `43`"),
        (PROGRAM, "42\n0", "status 3"),
        (&PROGRAM.replace("mul i32 %x, 2", "udiv i32 1, 0"), "42\n3", "undefined behaviour"),
    ] {
        let (status, report) = with(program, expected);
        let reason = report["first_bad_step"]["reason"].as_str().unwrap();
        assert!(
            status == 1
                && report["first_bad_step"]["step"] == 0
                && reason.starts_with("already wrong before any pass")
                && reason.contains(cause),
            "{report}"
        );
    }
    let (_, report) =
        check("a.ll -p basic", &[("a.ll", &PROGRAM.replace("mul i32 %x, 2", "udiv i32 1, 0"))]);
    assert!(
        report["first_bad_step"].is_null()
            && report["undefined_input"].as_str().unwrap().contains("divides by zero"),
        "{report}"
    );
}

#[test]
fn exec_bisects_the_steps_with_a_command() {
    let bisect = |command: &str| {
        check(&format!("a.ll -p dce,cse,mem2reg,dce --exec '{command}'"), &[("a.ll", PROGRAM)])
    };
    let (status, report) = bisect("grep -q alloca {}");
    assert!(
        status == 1
            && report["first_bad_step"]["pass"] == "mem2reg"
            && report["first_bad_step"]["function"] == "twice",
        "{report}"
    );
    assert_eq!(bisect("opt-22 -disable-output \"{}\"").0, 0);
    assert_eq!(bisect("! test -f {}").1["first_bad_step"]["step"], 0);
}

#[test]
fn a_step_of_a_log_that_does_not_parse_is_not_run() {
    let broken = PROGRAM.replace("mul i32 %x", "mul i32 %y");
    let log = format!("{PROGRAM}; *** IR Dump After dce ***\n{broken}");
    let (status, stdout, stderr) = shell("echo 4 | $IRSTEP run a.log --step 1", &[("a.log", &log)]);
    assert!(status != 0 && stdout.is_empty(), "{status} {stdout}");
    assert!(stderr.contains("step 1 does not parse, so it cannot be run"), "{stderr}");
}

#[test]
fn check_names_the_instruction_where_the_runs_part() {
    let wrong = PROGRAM.replace("mul i32 %x, 2", "mul i32 %x, 3");
    let files = [("a.ll", PROGRAM), ("b.ll", &wrong[..]), ("in", "7")];
    let (_, report) = check("a.ll b.ll --input in", &files);
    let diverges = &report["first_bad_step"]["diverges"];
    assert_eq!(diverges["line"], "%r = mul i32 %x, 3");
    let [before, after] = ["before", "after"].map(|side| diverges[side].as_str().unwrap());
    assert_eq!(before.parse::<i32>().unwrap() * 3, after.parse::<i32>().unwrap() * 2);
    let (_, text, _) = shell("$IRSTEP check a.ll b.ll --input in", &files);
    assert!(text.contains(&format!("`%r` is {before} before, and {after} after")), "{text}");
}
