//! Decodes a document's text apart from its message.
//!
//! The JSON library unescapes a string into a buffer and then copies that, so with the message a
//! log would be in memory three times.

use serde_json::Value;

/// Small, since the three buffers that a piece goes through are new memory the first time.
const PIECE_BYTES: usize = 16 << 10;
const PLACEHOLDER: &str = "\0the long string";

/// Takes the first string that has several pieces out of `json`, and leaves a placeholder. `decode`
/// is given each piece as a string of JSON; if it fails, `json` stays as it is.
pub(super) fn take(json: &mut Vec<u8>, decode: fn(&[u8]) -> Option<String>) -> Option<String> {
    let cuts = cuts(json)?;
    let whole = cuts[0] - 1..cuts[cuts.len() - 1] + 1;
    let mut text = String::with_capacity(whole.len());
    for piece in cuts.windows(2) {
        text += &decode(&[b"\"", &json[piece[0]..piece[1]], b"\""].concat())?;
    }
    json.splice(whole, Value::from(PLACEHOLDER).to_string().into_bytes());
    Some(text)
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

/// The two ends of that string's contents, and between them some of its line ends.
fn cuts(json: &[u8]) -> Option<Vec<usize>> {
    let (mut cuts, mut at) = (Vec::new(), 0);
    loop {
        at += memchr::memchr2(b'"', b'\\', json.get(at..)?)?;
        match (json[at], cuts.len()) {
            (b'"', 0) => cuts.push(at + 1),
            (b'"', 1) => cuts.clear(),
            (b'"', _) => return Some([cuts, vec![at]].concat()),
            _ => {
                if json.get(at + 1) == Some(&b'n') && at - cuts.last()? >= PIECE_BYTES {
                    cuts.push(at);
                }
                at += 1;
            }
        }
        at += 1;
    }
}
