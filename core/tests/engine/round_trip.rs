//! What is read and printed again means the same to LLVM.

use crate::{test_dir, tools};
use irstep::slice::print_function_module;
use irstep::text::parse;

#[test]
fn every_construct_means_the_same_to_llvm_after_a_round_trip() {
    let input = std::fs::read_to_string(test_dir("programs/constructs.ll")).unwrap();
    let output = crate::optimize(&input, "");
    assert_eq!(
        tools::normalized(output.as_bytes()).unwrap(),
        tools::normalized(input.as_bytes()).unwrap()
    );
    assert_eq!(crate::optimize(&output, ""), output);
    tools::pipe("opt-22 -disable-output", &crate::optimize(&input, "basic"));
}

#[test]
fn one_function_alone_is_accepted_by_llvm() {
    let module = parse(&std::fs::read_to_string(test_dir("programs/constructs.ll")).unwrap())
        .module
        .unwrap();
    for name in module.definitions() {
        tools::pipe("opt-22 -disable-output", &print_function_module(&module, name));
    }
    let excerpt = print_function_module(&module, module.find_function("vectors").unwrap());
    assert!(
        excerpt.contains("%pair = type")
            && !excerpt.contains("@memory")
            && !excerpt.contains("@floats"),
        "{excerpt}"
    );
}
