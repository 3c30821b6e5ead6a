#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| irstep_fuzz::link(&irstep::text::decode(bytes)));
