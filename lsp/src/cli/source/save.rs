//! Writes files so that a crash or a full disk leaves the old version or the new.

use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::writers;

/// Tells one version of a file from the next.
#[derive(PartialEq)]
pub(super) struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    pub(super) fn of(metadata: &Metadata) -> Stamp {
        Stamp { size: metadata.len(), modified: metadata.modified().ok() }
    }
}

/// Replaces the version that was read, and no other.
///
/// A file that is open for writing cannot be changed safely. After a rename its program writes to a
/// file without a name. After a change in place it goes on at its old offset, over the new text or
/// behind a hole.
pub(super) fn replace(path: &Path, read: &Stamp, bytes: &[u8]) -> Result<()> {
    let path = fs::canonicalize(path)?;
    let copy = copy_beside(&path, Some(fs::metadata(&path)?), bytes)?;
    ensure!(
        !writers::exist(&path)?,
        "a program has it open for writing, and would lose its later output; wait for it to end, or change a copy"
    );
    ensure!(Stamp::of(&fs::metadata(&path)?) == *read, "another program changed it meanwhile");
    copy.persist(&path)?;
    Ok(())
}

/// Writes a file whose old content, if any, is not wanted.
pub(in crate::cli) fn write_result(path: &Path, bytes: &[u8]) -> Result<()> {
    stream_result(path, bytes)
}

/// The same, for more than memory should hold.
pub(in crate::cli) fn stream_result(path: &Path, mut content: impl Read) -> Result<()> {
    let old = fs::metadata(path).ok();
    // A device, a pipe or an inherited `/dev/stdout` is a stream, which a rename would only hide.
    let is_stream = match &old {
        Some(old) => !old.is_file() || writers::exist(path)?,
        None => path.is_symlink(),
    };
    if is_stream {
        io::copy(&mut content, &mut fs::File::create(path)?)?;
        return Ok(());
    }
    let path = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    copy_beside(&path, old, content)?.persist(&path)?;
    Ok(())
}

fn copy_beside(
    path: &Path,
    old: Option<Metadata>,
    mut content: impl Read,
) -> Result<NamedTempFile> {
    let folder = path.parent().context("it has no folder")?;
    // Unlike a temporary file's, the permissions of a new file follow the umask.
    let create = |name: &Path| fs::File::create_new(name);
    let mut copy = match old {
        None => tempfile::Builder::new().make_in(folder, create)?,
        Some(old) => {
            ensure!(old.is_file(), "it is not a regular file");
            ensure!(!old.permissions().readonly(), "it is read-only");
            let copy = NamedTempFile::new_in(folder)?;
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away; anyone else becomes its owner, as with any
                // editor.
                let _ = fchown(copy.as_file(), None, Some(old.gid()));
                let _ = fchown(copy.as_file(), Some(old.uid()), None);
            }
            copy.as_file().set_permissions(old.permissions())?;
            copy
        }
    };
    io::copy(&mut content, copy.as_file_mut())?;
    copy.as_file().sync_all()?;
    Ok(copy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_since_it_was_read_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.log");
        fs::write(&path, "first").unwrap();
        let read = Stamp::of(&fs::metadata(&path).unwrap());
        fs::write(&path, "first, second").unwrap();
        assert!(replace(&path, &read, b"fixed").is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "first, second");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
