//! Reads files and folders, up to the limit on an input.

use crate::report::message;
use irstep::document::Document;
use irstep::import::files::{NamedText, SortedFiles};
use irstep::text::{MAX_INPUT_BYTES, Severity, decode};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const TOO_LARGE: &str = "it is larger than the limit of 256 MiB";

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let size = path.metadata().map_or(0, |metadata| metadata.len());
    let bytes = File::open(path).and_then(|file| read_limited(file, size));
    bytes.map_err(|error| format!("cannot read `{}`: {error}", path.display()))
}

pub fn read_limited(reader: impl Read, likely_size: u64) -> io::Result<Vec<u8>> {
    let most = MAX_INPUT_BYTES as u64;
    let mut bytes = Vec::new();
    if likely_size <= most {
        bytes.reserve_exact(likely_size as usize);
        reader.take(most + 1).read_to_end(&mut bytes)?;
    }
    match likely_size.max(bytes.len() as u64) > most {
        true => Err(io::Error::other(TOO_LARGE)),
        false => Ok(bytes),
    }
}

/// A large log is not copied unless it must be.
pub fn into_text(bytes: Vec<u8>) -> String {
    match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => text,
        Ok(text) => decode(text.as_bytes()).into_owned(),
        Err(error) => decode(error.as_bytes()).into_owned(),
    }
}

/// The files of a folder that are not hidden, each with its name.
pub fn files_in(folder: &Path) -> Result<Vec<(String, PathBuf)>, String> {
    let paths = folder.read_dir().and_then(|all| all.map(|it| Ok(it?.path())).collect());
    let paths: Vec<PathBuf> =
        paths.map_err(|error| format!("cannot read `{}`: {error}", folder.display()))?;
    let named = |path: PathBuf| Some((path.file_name()?.to_string_lossy().into_owned(), path));
    let files = paths.into_iter().filter(|path| path.is_file()).filter_map(named);
    Ok(files.filter(|(name, _)| !name.starts_with('.')).collect())
}

/// A folder of dumps as a log, with the standard input and the expected output that lie beside them.
pub fn read_folder(folder: &Path) -> Result<Document, String> {
    let (mut files, mut bytes) = (Vec::new(), 0);
    for (name, path) in files_in(folder)? {
        let file = NamedText { name, text: into_text(read_bytes(&path)?) };
        if !file.is_of_use() {
            message(Severity::Note, &format!("`{}` holds no IR, and is left out", path.display()));
            continue;
        }
        bytes += file.text.len();
        files.push(file);
        if bytes > MAX_INPUT_BYTES {
            return Err(format!("cannot read `{}`: {TOO_LARGE}", folder.display()));
        }
    }
    let in_folder = |reason| format!("in `{}`, {reason}", folder.display());
    let files = SortedFiles::new(files).map_err(in_folder)?;
    if files.states.is_empty() {
        return Err(in_folder("there is no file of IR".into()));
    }
    Ok(Document::of_files(files))
}
