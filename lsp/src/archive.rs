//! Reads a `.mda.tar`, in which Intel's drivers keep a shader's states, as the text of a pass log.
//!
//! A dump is the member `NAME.mda/STAGE/NIR16/012-nir_opt_dce`, where 16 is the SIMD width and 12
//! counts the passes. Each width starts with `000-first`, and 0 is for the passes that all share.
//! Members are in the order in which they were written. The others hold SPIR-V, the back end's IR
//! and machine code, and are passed over.

use std::io::{self, BufRead, Cursor, ErrorKind, Read};

use tar::{EntryType, Header, PaxExtensions};

use crate::limits::MAX_MEMBER_BYTES;

const RECORD_BYTES: usize = 512;

/// `head` is the first record, or more.
pub(crate) fn is_archive(head: &[u8]) -> bool {
    infer::archive::is_tar(head)
}

/// Holds one member at a time. An archive that is cut off reads as a log that is cut off there.
pub(crate) struct PassLogReader<R> {
    archive: R,
    text: Cursor<Vec<u8>>,
    is_mesas: bool,
    has_ended: bool,
}

impl<R: Read> Read for PassLogReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.fill_buf()?.is_empty() && !self.has_ended {
            match self.next_member()? {
                Some(text) => self.text = Cursor::new(text),
                None if self.is_mesas => self.has_ended = true,
                None => return Err(invalid("it is a tar archive, but no `.mda.tar`; unpack it")),
            }
        }
        self.text.read(buffer)
    }
}

impl<R: Read> PassLogReader<R> {
    pub(crate) fn new(archive: R) -> Self {
        PassLogReader { archive, text: Cursor::default(), is_mesas: false, has_ended: false }
    }

    /// The text of the next member, which is empty for all but dumps.
    fn next_member(&mut self) -> io::Result<Option<Vec<u8>>> {
        // An archive that was packed again has a long path in a member of its own.
        let mut long_path = None;
        while let Some(header) = self.next_header()? {
            let mut content = self.content(&header)?;
            match header.entry_type() {
                EntryType::GNULongName => {
                    content.pop_if(|last| *last == 0);
                    long_path = Some(content);
                }
                EntryType::XHeader => {
                    let mut fields = PaxExtensions::new(&content).flatten();
                    let path = fields.find(|field| field.key_bytes() == b"path");
                    long_path = path.map(|field| field.value_bytes().to_vec());
                }
                kind => {
                    let path = long_path.unwrap_or_else(|| header.path_bytes().into_owned());
                    let path = String::from_utf8_lossy(&path).replace(char::is_control, "?");
                    self.is_mesas |= path.ends_with("mda/mesa.txt");
                    let heading = heading(&path).filter(|_| kind.is_file());
                    let text = heading.map(|it| [it.as_bytes(), &content, b"\n"].concat());
                    return Ok(Some(text.unwrap_or_default()));
                }
            }
        }
        Ok(None)
    }

    fn next_header(&mut self) -> io::Result<Option<Header>> {
        let record = self.take(RECORD_BYTES as u64)?;
        if record.len() < RECORD_BYTES || record.iter().all(|&byte| byte == 0) {
            return Ok(None);
        }
        let stated = Header::from_byte_slice(&record);
        let mut header = stated.clone();
        header.set_cksum();
        match stated.cksum().ok() == header.cksum().ok() {
            true => Ok(Some(header)),
            false => Err(invalid("the archive is damaged: a member's checksum is wrong")),
        }
    }

    fn content(&mut self, header: &Header) -> io::Result<Vec<u8>> {
        let size = header.entry_size()?;
        if size > MAX_MEMBER_BYTES {
            let limit = MAX_MEMBER_BYTES >> 20;
            return Err(invalid(&format!("a member is larger than the limit of {limit} MiB")));
        }
        let mut content = self.take(size.next_multiple_of(RECORD_BYTES as u64))?;
        content.truncate(size as usize);
        Ok(content)
    }

    fn take(&mut self, count: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.archive.by_ref().take(count).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// The lines above a dump: its member, and its pass or what the driver calls that state.
fn heading(path: &str) -> Option<String> {
    let (_, below) = path.split_once("mda/")?;
    let (folder, version) = below.rsplit_once('/')?;
    let width = folder.rsplit('/').next()?.strip_prefix("NIR")?;
    let name = version.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    let title = match (name, width.parse::<u8>()) {
        ("first", Ok(width @ 1..)) => format!("NIR (first) for SIMD{width}"),
        _ if name.contains('_') => name.to_owned(),
        _ => format!("NIR ({name})"),
    };
    Some(format!("Intel's archive member {path}\n{title}\n"))
}

fn invalid(message: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, message)
}
