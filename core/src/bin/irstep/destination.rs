//! Writes the file of `-o`, so that a failure leaves what was there.

use crate::interrupt::remove_on_interrupt;
use same_file::Handle;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// A longer chain of symbolic links is left for the system to refuse.
const MAX_LINKS: usize = 64;

/// Gives `fill` a temporary file, which takes the place of `path` once it is whole. A device, a
/// pipe or an open descriptor cannot be replaced, and is written directly.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let Some(target) = replaceable(path)? else {
        return fill(&mut File::options().append(true).open(path)?);
    };
    // Opening the old file refuses one that is read-only, which a rename would not.
    let permissions = match File::options().write(true).open(&target) {
        Ok(old) => Some(old.metadata()?.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let mut temporary = (tempfile::Builder::new().prefix(".irstep"))
        .make_in(folder_of(&target), |path| File::create_new(path))?;
    remove_on_interrupt(temporary.path());
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    fill(temporary.as_file_mut())?;
    temporary.persist(&target)?;
    Ok(())
}

/// Where `path` leads, if that is a regular file or nothing yet.
fn replaceable(path: &Path) -> io::Result<Option<PathBuf>> {
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return Ok(None);
    }
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let folder = folder_of(&path).canonicalize()?;
        // `/dev/stdout` leads here, and stands for a descriptor even if that is open on a file.
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            break;
        }
        match fs::read_link(&path) {
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok(Some(path)),
        }
    }
    Ok(None)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|&folder| folder != "").unwrap_or(Path::new("."))
}

/// Whether `output` is the regular file that `input` reads, by whatever path or link.
pub fn is_input(output: &Path, input: &Path) -> bool {
    // Opening anything else, such as a pipe, might block.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let read = if input == "-" { Handle::stdin().ok() } else { open(input) };
    output != "-" && read.is_some() && read == open(output)
}
