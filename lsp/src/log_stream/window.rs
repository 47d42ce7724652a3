//! Reads any part of a saved log's text, without unpacking it to the disk.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;

use super::Stream;

/// Holds the dumps of most shaders, so that stepping back through them decodes nothing again.
const KEPT_BYTES: usize = 32 << 20;
const STEP_BYTES: u64 = 1 << 20;

/// A plain file is read in place. Any other is decoded from its start, and then onwards.
pub(crate) struct Window {
    path: PathBuf,
    decoding: Option<Decoding>,
}

struct Decoding {
    stream: Stream<'static>,
    /// What the stream gave last, and the offset of its first byte.
    kept: VecDeque<u8>,
    start: u64,
}

impl Window {
    pub(crate) fn new(path: PathBuf) -> Self {
        Window { path, decoding: None }
    }

    /// Gives less if the text has ended. `poll` is called often, and may unwind.
    pub(crate) fn read(&mut self, range: Range<u64>, poll: &dyn Fn()) -> io::Result<Vec<u8>> {
        let mut decoding = match self.decoding.take().filter(|it| it.start <= range.start) {
            Some(decoding) => decoding,
            None => {
                let mut file = File::open(&self.path)?;
                if super::is_plain(&file)? {
                    file.seek(SeekFrom::Start(range.start))?;
                    let mut bytes = Vec::new();
                    file.take(range.end - range.start).read_to_end(&mut bytes)?;
                    return Ok(bytes);
                }
                file.rewind()?;
                Decoding { stream: super::text(file)?, kept: VecDeque::new(), start: 0 }
            }
        };
        let bytes = decoding.read(range, poll)?;
        self.decoding = Some(decoding);
        Ok(bytes)
    }
}

impl Decoding {
    /// Reads no further than it must, since the rest may be damaged.
    fn read(&mut self, range: Range<u64>, poll: &dyn Fn()) -> io::Result<Vec<u8>> {
        loop {
            poll();
            let missing = range.end.saturating_sub(self.start + self.kept.len() as u64);
            let mut step = self.stream.by_ref().take(missing.min(STEP_BYTES));
            if io::copy(&mut step, &mut self.kept)? == 0 {
                break;
            }
            let excess = self.kept.len().saturating_sub(KEPT_BYTES - STEP_BYTES as usize) as u64;
            let forgotten = excess.min(range.start - self.start);
            self.kept.drain(..forgotten as usize);
            self.start += forgotten;
        }
        let [start, end] =
            [range.start, range.end].map(|at| (at - self.start).min(self.kept.len() as u64));
        Ok(self.kept.range(start as usize..end as usize).copied().collect())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::write::GzEncoder;

    use super::*;

    #[test]
    fn a_compressed_log_is_read_in_any_order_with_little_of_it_kept() {
        let line = |number: usize| format!("{number:01023}\n");
        let text: String = (0..2 * KEPT_BYTES / 1024).map(line).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut encoder = GzEncoder::new(file.as_file(), flate2::Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap();
        let mut window = Window::new(file.path().to_owned());
        let end = text.len();
        for start in [5000, end - 3000, end - KEPT_BYTES / 2, 70, KEPT_BYTES, end - 10, end + 10] {
            let read = window.read(start as u64..start as u64 + 2048, &|| ()).unwrap();
            assert!(read == text.as_bytes()[start.min(end)..end.min(start + 2048)], "{start}");
            assert!(window.decoding.as_ref().unwrap().kept.len() <= KEPT_BYTES);
        }
    }
}
