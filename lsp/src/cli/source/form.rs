//! The forms in which a log is saved: plain, compressed, or UTF-16.

use std::borrow::Cow;

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::StreamingDecoder;

use super::read_within_limit;

pub(super) enum Form {
    Plain,
    Utf16(&'static Encoding),
    /// The text would not give these bytes back.
    OneWay {
        saved: Vec<u8>,
        reason: &'static str,
    },
}

impl Form {
    pub(super) fn decode(saved: Vec<u8>) -> Result<(Vec<u8>, Form)> {
        let Some(plain) = decompressed(&saved).context("decompressing it fails")? else {
            return Ok(Form::decode_text(saved));
        };
        let reason = "it is compressed; decompress it first";
        Ok((Form::decode_text(plain).0, Form::OneWay { saved, reason }))
    }

    /// The byte-order mark stays in the text, and so is written back with it.
    fn decode_text(saved: Vec<u8>) -> (Vec<u8>, Form) {
        let Some((encoding, _)) =
            Encoding::for_bom(&saved).filter(|(encoding, _)| *encoding != UTF_8)
        else {
            return (saved, Form::Plain);
        };
        let (text, has_errors) = encoding.decode_without_bom_handling(&saved);
        let bytes = text.into_owned().into_bytes();
        match has_errors {
            true => (bytes, Form::OneWay { saved, reason: "part of it is not valid UTF-16" }),
            false => (bytes, Form::Utf16(encoding)),
        }
    }

    pub(super) fn obstacle(&self) -> Option<&'static str> {
        match self {
            Form::OneWay { reason, .. } => Some(reason),
            Form::Plain | Form::Utf16(_) => None,
        }
    }

    pub(super) fn encode<'a>(&'a self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        match self {
            Form::Plain => bytes.into(),
            Form::Utf16(encoding) => {
                let unit = if *encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
                String::from_utf8_lossy(bytes).encode_utf16().flat_map(unit).collect()
            }
            Form::OneWay { saved, .. } => saved.into(),
        }
    }
}

/// Appending to a compressed log adds a stream, so each format is read to the end of the file.
fn decompressed(mut saved: &[u8]) -> Result<Option<Vec<u8>>> {
    let mut plain = Vec::new();
    match infer::get(saved).map(|kind| kind.extension()) {
        Some("gz") => read_within_limit(MultiGzDecoder::new(saved), &mut plain)?,
        Some("xz") => read_within_limit(XzReader::new(saved, true), &mut plain)?,
        Some("zst") => {
            while !saved.is_empty() {
                read_zstd_frame(&mut saved, &mut plain)?;
            }
        }
        _ => return Ok(None),
    }
    Ok(Some(plain))
}

fn read_zstd_frame(saved: &mut &[u8], plain: &mut Vec<u8>) -> Result<()> {
    use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};

    match StreamingDecoder::new(&mut *saved) {
        Ok(mut frame) => {
            read_within_limit(&mut frame, plain)?;
            let (stated, found) =
                (frame.decoder.get_checksum_from_data(), frame.decoder.get_calculated_checksum());
            anyhow::ensure!(stated.is_none() || stated == found, "its checksum is wrong");
        }
        Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
            length,
            ..
        })) => {
            *saved = saved.get(length as usize..).context("it ends early")?;
        }
        Err(error) => return Err(error.into()),
    }
    Ok(())
}
