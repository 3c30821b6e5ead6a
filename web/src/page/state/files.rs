//! Decides which of the files that were chosen together is the one before.

use super::{Action, Source};
use web_sys::{File, FileList};

const EARLIER_WORDS: [&str; 6] = ["before", "src", "old", "orig", "input", "in"];
const LATER_WORDS: [&str; 6] = ["after", "tgt", "new", "opt", "output", "out"];

/// None if the list is empty.
pub fn open_files(list: &FileList) -> Option<Action> {
    let mut files: Vec<File> = (0..list.length()).filter_map(|index| list.get(index)).collect();
    files.sort_by_cached_key(|file| order(&file.name()));
    match files.len() {
        0 => None,
        1 | 2 => Some(Action::Open(Source::Files(files))),
        count => Some(Action::Alert(format!(
            "These are {count} files. Open one, or two to compare them."
        ))),
    }
}

/// By telling words, then by name, with numbers in the order of their values.
fn order(name: &str) -> (i8, String) {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_ascii_lowercase();
    let has = |words: &[&str]| {
        i8::from(stem.split(|c: char| !c.is_ascii_alphabetic()).any(|word| words.contains(&word)))
    };
    let runs = stem.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = runs.map(|run| {
        let width = if run[0].is_ascii_digit() { 20 } else { 0 };
        format!("{:0>width$}", String::from_utf8_lossy(run))
    });
    (has(&LATER_WORDS) - has(&EARLIER_WORDS), padded.collect())
}

#[cfg(test)]
mod tests {
    use super::order;

    #[test]
    fn the_earlier_file_sorts_first() {
        for (earlier, later) in [
            ("before.ll", "after.ll"),
            ("f.old.ll", "f.new.ll"),
            ("sum.ll", "sum.mem2reg.ll"),
            ("9-licm.ll", "10-dce.ll"),
        ] {
            assert!(order(earlier) < order(later), "{earlier}");
        }
    }
}
