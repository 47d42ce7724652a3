//! Asks the system whether any program has a file open for writing.

pub(super) use system::exist;

#[cfg(target_os = "linux")]
mod system {
    use std::ffi::c_int;
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;
    use std::{fs, io};

    const F_SETSIG: c_int = 10;
    /// NFS, CIFS and SMB2, which refuse a lease that their server has not delegated.
    const NETWORK_FILE_SYSTEMS: [u32; 3] = [0x6969, 0xff53_4d42, 0xfe53_4d42];

    /// The kernel grants a read lease only on a file without writers, whichever user or container
    /// they belong to. Where it gives no leases, as on another user's file, the processes that we
    /// may look at have to do.
    pub(in crate::cli::source) fn exist(path: &Path) -> io::Result<bool> {
        let file = fs::File::open(path)?;
        let is_local = !NETWORK_FILE_SYSTEMS.contains(&(rustix::fs::fstatfs(&file)?.f_type as u32));
        match take_read_lease(&file) {
            Ok(()) => Ok(false),
            Err(refusal) if refusal.kind() == io::ErrorKind::WouldBlock && is_local => Ok(true),
            Err(_) => is_written_by_visible_process(&file.metadata()?),
        }
    }

    /// Closing the file gives the lease back.
    #[expect(unsafe_code, reason = "no safe wrapper has these two commands")]
    fn take_read_lease(file: &fs::File) -> io::Result<()> {
        // A writer that arrives meanwhile raises a signal: by default SIGIO, which would end us.
        // SIGURG is ignored.
        for (command, argument) in [(F_SETSIG, libc::SIGURG), (libc::F_SETLEASE, libc::F_RDLCK)] {
            // SAFETY: the descriptor is open, and both commands take an integer.
            if unsafe { libc::fcntl(file.as_raw_fd(), command, argument) } == -1 {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(())
    }

    fn is_written_by_visible_process(file: &fs::Metadata) -> io::Result<bool> {
        let processes = fs::read_dir("/proc")?.flatten();
        let descriptors =
            processes.flat_map(|process| fs::read_dir(process.path().join("fd"))).flatten();
        // The permissions of a descriptor's link show how it was opened.
        let mut writing =
            descriptors.flatten().filter(|it| it.metadata().is_ok_and(|it| it.mode() & 0o200 != 0));
        let is_this_file =
            |open: fs::Metadata| (open.dev(), open.ino()) == (file.dev(), file.ino());
        Ok(writing.any(|descriptor| fs::metadata(descriptor.path()).is_ok_and(is_this_file)))
    }

    #[test]
    fn a_writer_is_found_without_a_lease_and_a_reader_is_not() {
        let (writer, path) = tempfile::NamedTempFile::new().unwrap().into_parts();
        let reader = fs::File::open(&path).unwrap();
        assert!(is_written_by_visible_process(&reader.metadata().unwrap()).unwrap());
        drop(writer);
        assert!(!is_written_by_visible_process(&reader.metadata().unwrap()).unwrap());
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
mod system {
    use std::io;
    use std::path::Path;
    use std::process::Command;

    /// `lsof` is part of macOS. It prints a line for each descriptor's access: read, write, or `u`
    /// for both.
    pub(in crate::cli::source) fn exist(path: &Path) -> io::Result<bool> {
        let listed =
            Command::new("lsof").args(["-w", "-Fa", "--"]).arg(path).output().map_err(|error| {
                io::Error::other(format!(
                    "`lsof` is needed to tell whether a program has it open: {error}"
                ))
            })?;
        Ok(listed.stdout.split(|&byte| byte == b'\n').any(|line| matches!(line, b"aw" | b"au")))
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::fs::OpenOptionsExt;
    use std::path::Path;
    use std::{fs, io};

    const SHARE_READ_AND_DELETE: u32 = 0x1 | 0x4;
    const SHARING_VIOLATION: i32 = 32;

    pub(in crate::cli::source) fn exist(path: &Path) -> io::Result<bool> {
        match fs::File::options().read(true).share_mode(SHARE_READ_AND_DELETE).open(path) {
            Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Ok(true),
            opened => opened.map(|_| false),
        }
    }
}
