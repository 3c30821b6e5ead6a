//! Puts files that were chosen together in the order of their steps.

use irstep::view::ChosenFile;

const EARLIER_WORDS: [&str; 6] = ["before", "src", "old", "orig", "input", "in"];
const LATER_WORDS: [&str; 6] = ["after", "tgt", "new", "opt", "output", "out"];

pub fn in_step_order(mut files: Vec<ChosenFile>) -> Vec<ChosenFile> {
    // A word such as "in" may be a part of a pass's name, so it tells only within a pair.
    let is_pair = files.len() == 2;
    files.sort_by_cached_key(|file| {
        let (telling, name) = order(&file.name);
        (if is_pair { telling } else { 0 }, name)
    });
    files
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
