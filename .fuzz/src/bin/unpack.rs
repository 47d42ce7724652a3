//! Compressed logs, archives and UTF-16.

#![no_main]

/// The binary has no library, so its readers are compiled here again.
#[path = "../../../lsp/src"]
#[expect(dead_code, unused_imports)]
mod binary {
    pub mod archive;
    pub mod limits;
    pub mod log_stream;
}

use std::io::{self, Read};

use binary::{archive, limits, log_stream};
use libfuzzer_sys::fuzz_target;

/// A few bytes can stand for gigabytes, which would only be slow.
const ENOUGH: u64 = 1 << 20;

fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    // Otherwise no change to a header gets past its checksum.
    for record in bytes.chunks_exact_mut(512).filter(|it| archive::is_archive(it)) {
        let mut header = tar::Header::from_byte_slice(record).clone();
        header.set_cksum();
        record.copy_from_slice(header.as_bytes());
    }
    let text = log_stream::text(&bytes[..]);
    let _ = text.and_then(|text| io::copy(&mut text.take(ENOUGH), &mut io::sink()));
});
