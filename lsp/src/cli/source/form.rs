//! The forms in which a log is saved: plain, compressed, archived, or UTF-16.

use std::borrow::Cow;

use anyhow::Result;
use encoding_rs::{Encoding, UTF_16BE};

use super::read_within_limit;
use crate::{archive, log_stream};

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
        let plain = decompressed(&saved)?;
        let unpacked = plain.as_ref().unwrap_or(&saved);
        if archive::is_archive(unpacked) {
            let mut text = Vec::new();
            read_within_limit(archive::PassLogReader::new(&unpacked[..]), &mut text)?;
            return Ok((text, Form::OneWay { saved, reason: "it is an archive" }));
        }
        let Some(plain) = plain else {
            return Ok(Form::decode_text(saved));
        };
        let reason = "it is compressed; decompress it first";
        Ok((Form::decode_text(plain).0, Form::OneWay { saved, reason }))
    }

    /// The byte-order mark stays in the text, and so is written back with it.
    fn decode_text(saved: Vec<u8>) -> (Vec<u8>, Form) {
        let Some(encoding) = log_stream::utf16(&saved) else {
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

fn decompressed(saved: &[u8]) -> Result<Option<Vec<u8>>> {
    let Some(decompress) = log_stream::decompressor(saved) else { return Ok(None) };
    let mut plain = Vec::new();
    read_within_limit(decompress(Box::new(saved)), &mut plain)?;
    Ok(Some(plain))
}
