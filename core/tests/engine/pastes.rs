//! Text as people really save and paste it, and text that is no IR at all.

use crate::{messages, optimize, tools};
use irstep::text::decode;

const CLEAN: &str = r#"; a comment
@text = constant [6 x i8] c"a b c\00", section "my section"
define i32 @"my function"(i32 %n) #0 {
entry:
  %sum = add nsw i32 %n, 0 ; another
  switch i32 %sum, label %done [
    i32 1, label %done
  ]
done:
  ret i32 %sum, !note !0
}
attributes #0 = { memory(argmem: read) }
!0 = !{!"two words"}
"#;

#[test]
fn each_way_of_saving_or_pasting_gives_the_same_result() {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(to_bytes)
            .collect()
    };
    let variants: [(&str, Vec<u8>); 10] = [
        ("CRLF", CLEAN.replace('\n', "\r\n").into()),
        ("CR", CLEAN.replace('\n', "\r").into()),
        ("byte-order mark", format!("\u{feff}{CLEAN}").into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("tabs", CLEAN.replace("  ", "\t").replace(" = ", "\t=\t").into()),
        ("no-break spaces", CLEAN.replace(' ', "\u{a0}").into()),
        ("fence", format!("```llvm\n{CLEAN}```\n").into()),
        ("no final line break", CLEAN.trim_end().into()),
        ("Latin-1 comment", [b"; gr\xf6\xdfe\n", CLEAN.as_bytes()].concat()),
    ];
    for (name, bytes) in variants {
        let text = decode(&bytes);
        assert_eq!(messages(&text), [""; 0], "{name}");
        assert_eq!(optimize(&text, "basic"), optimize(CLEAN, "basic"), "{name}");
    }
}

#[test]
fn of_a_markdown_post_only_the_blocks_that_hold_ir_are_read() {
    let post = format!(
        "Why is @f (below) slöw?\n```c\nint f(int n) {{\n}}\n```\ndefine \"slow\n\n```llvm\n{CLEAN}```\ncall me"
    );
    let found = messages(&post);
    assert!(found.len() == 1 && found[0].starts_with("1:1: warning: this is outside"), "{found:?}");
    assert_eq!(optimize(&post, "basic"), optimize(CLEAN, "basic"));
    assert!(messages(&post.replace("add nsw", "ad"))[1].starts_with("13:10: error"));
}

#[test]
fn a_string_that_is_not_utf8_is_an_error_and_not_a_changed_string() {
    let text = decode(b"@g = constant [3 x i8] c\"\xe9\"\n");
    assert!(messages(&text)[0].starts_with("1:24: error: this string is not UTF-8"));
}

#[test]
fn other_languages_are_named_with_the_command_that_makes_ir() {
    let bitcode = tools::attempt("opt-22 -f", CLEAN.as_bytes()).stdout;
    let assembly = tools::pipe("clang-22 -S -x c - -o -", "int square(int n) { return n * n; }");
    let inputs = [
        (&*decode(&bitcode), "LLVM bitcode", "llvm-dis"),
        (&assembly, "assembly", "-emit-llvm"),
        (
            "square(int):\n        mov     eax, edi\n        imul    eax, edi\n        ret\n",
            "assembly",
            "-emit-llvm",
        ),
        (
            "#include <vector>\nint main() {\n  std::vector<int> v;\n}\n",
            "C++",
            "clang++ -S -emit-llvm",
        ),
        ("pub fn square(n: i32) -> i32 {\n    n * n\n}\n", "Rust", "rustc --emit=llvm-ir"),
        (
            "func.func @f(%a: i32) -> i32 {\n  %0 = arith.addi %a, %a : i32\n  return %0 : i32\n}\n",
            "MLIR",
            "mlir-translate",
        ),
        ("#map = affine_map<(d0) -> (d0)>\n!t = i32\nmodule {\n}\n", "MLIR", "mlir-translate"),
    ];
    for (text, language, command) in inputs {
        let found = messages(text);
        assert!(
            found.len() == 1
                && found[0].contains(&format!("error: this is {language},"))
                && found[0].contains(command),
            "{found:?}"
        );
    }
    assert!(messages("hello there")[0].contains("error: this is not LLVM IR"));
}
