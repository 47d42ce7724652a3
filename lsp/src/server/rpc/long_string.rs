//! Decodes a document's text while its message arrives.
//!
//! The JSON library unescapes a string into a buffer and then copies that, so with the message a
//! log would be in memory three times.

use std::io::Read;
use std::ops::Range;

use serde_json::Value;

/// Small, since the buffers that a piece goes through are new memory the first time.
const PIECE_BYTES: usize = 16 << 10;
const PLACEHOLDER: &str = "\0the long string";

/// A message with a placeholder for its first string of several pieces.
#[derive(Default)]
pub(super) struct Body {
    pub(super) json: Vec<u8>,
    pub(super) text: Option<String>,
}

impl Body {
    /// Stops at the end of `input`, or where it or `decode` fails. That is given each piece as a
    /// string of JSON.
    pub(super) fn read<E>(
        input: &mut impl Read,
        decode: fn(&[u8]) -> Result<String, E>,
    ) -> Result<Body, E> {
        let mut body = Body::default();
        let mut scan = Scan::default();
        while let Ok(1..) = input.take(PIECE_BYTES as u64).read_to_end(&mut body.json) {
            while let Some(piece) = scan.next_piece(&body.json) {
                let quoted = [b"\"", &body.json[piece.clone()], b"\""].concat();
                body.text.get_or_insert_default().push_str(&decode(&quoted)?);
                if scan.has_ended {
                    let placeholder = Value::from(PLACEHOLDER).to_string().into_bytes();
                    body.json.splice(piece.start - 1..piece.end + 1, placeholder);
                } else {
                    body.json.drain(piece);
                }
            }
        }
        Ok(body)
    }
}

#[derive(Default)]
struct Scan {
    at: usize,
    /// Where the contents start of the string that `at` is in.
    string: Option<usize>,
    is_long: bool,
    has_ended: bool,
}

impl Scan {
    /// Pieces end before a line end, which splits no character. Each is to be taken out of `json`.
    fn next_piece(&mut self, json: &[u8]) -> Option<Range<usize>> {
        while !self.has_ended {
            let rest = &json[self.at..];
            self.at += memchr::memchr2(b'"', b'\\', rest).unwrap_or(rest.len());
            match (&json[self.at..], self.string) {
                ([] | [b'\\'], _) => break,
                ([b'"', ..], Some(start)) if self.is_long => {
                    self.has_ended = true;
                    return Some(start..self.at);
                }
                ([b'"', ..], string) => {
                    self.at += 1;
                    self.string = string.xor(Some(self.at));
                }
                ([_, b'n', ..], Some(start)) if self.at - start >= PIECE_BYTES => {
                    self.is_long = true;
                    return Some(start..std::mem::replace(&mut self.at, start));
                }
                _ => self.at += 2,
            }
        }
        None
    }
}

pub(super) fn put_back(text: &mut Option<String>, value: &mut Value) {
    match value {
        Value::String(found) if found == PLACEHOLDER && text.is_some() => {
            *value = text.take().into()
        }
        Value::Array(items) => items.iter_mut().for_each(|item| put_back(text, item)),
        Value::Object(members) => members.values_mut().for_each(|member| put_back(text, member)),
        _ => {}
    }
}
