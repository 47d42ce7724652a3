//! The text of a saved log, decoded as it is read.

mod window;
mod zstd;

use std::error::Error;
use std::io::{self, BufReader, Cursor, ErrorKind, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytes;
use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;

pub(crate) use window::Window;

use crate::archive::{self, PassLogReader};

pub(crate) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// Enough to tell each format by.
const HEAD_BYTES: u64 = 512;
const BUFFER_BYTES: usize = 64 << 10;
/// Four times what `xz -9` needs.
const MAX_XZ_KIB: u32 = 260 << 10;

/// UTF-8 but for stray bytes.
pub(crate) fn text<'a>(saved: impl Read + Send + 'a) -> io::Result<Stream<'a>> {
    let (head, saved) = with_head(Box::new(saved))?;
    let (head, plain) = match decompressor(&head) {
        Some(decompress) => with_head(decompress(saved))?,
        None => (head, saved),
    };
    if archive::is_archive(&head) {
        return Ok(Box::new(PassLogReader::new(plain)));
    }
    Ok(if utf16(&head).is_some() { Box::new(DecodeReaderBytes::new(plain)) } else { plain })
}

/// Whether a file is its own text.
fn is_plain(saved: impl Read + Send) -> io::Result<bool> {
    let (head, _) = with_head(Box::new(saved))?;
    Ok(decompressor(&head).is_none() && utf16(&head).is_none() && !archive::is_archive(&head))
}

/// The first bytes, and the stream with those still in it.
fn with_head(mut stream: Stream) -> io::Result<(Vec<u8>, Stream)> {
    let mut head = Vec::new();
    stream.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

pub(crate) fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_bom(head).map(|(encoding, _)| encoding).filter(|encoding| *encoding != UTF_8)
}

/// Appending to a compressed log adds a stream, so each format is read to the end of the file.
pub(crate) fn decompressor(head: &[u8]) -> Option<fn(Stream) -> Stream> {
    fn buffered(saved: Stream) -> BufReader<Stream> {
        BufReader::with_capacity(BUFFER_BYTES, saved)
    }
    Some(match infer::get(head)?.extension() {
        "gz" => |saved| Box::new(Decompressing(MultiGzDecoder::new(buffered(saved)))),
        "xz" => |saved| {
            Box::new(Decompressing(XzReader::new_mem_limit(buffered(saved), true, MAX_XZ_KIB)))
        },
        "zst" => |saved| Box::new(Decompressing(zstd::Frames::new(buffered(saved)))),
        _ => return None,
    })
}

/// Says what the errors of a decoder are about.
struct Decompressing<R>(R);

impl<R: Read> Read for Decompressing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| {
            let causes = std::iter::successors(Some(&error as &dyn Error), |&it| it.source());
            let mut kinds = causes.filter_map(|it| it.downcast_ref().map(io::Error::kind));
            match kinds.any(|kind| kind == ErrorKind::UnexpectedEof) {
                true => io::Error::other("decompressing it fails: it is cut off"),
                false => io::Error::other(format!("decompressing it fails: {error}")),
            }
        })
    }
}
