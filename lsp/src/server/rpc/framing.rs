//! The base protocol: JSON-RPC messages behind a `Content-Length` header.

use std::io::{self, BufRead, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json_lenient::Deserializer;

use super::long_string::{self, Body};

/// Leaves room for a document of the largest size, with its line ends escaped.
const MAX_BODY: u64 = crate::limits::MAX_FILE_BYTES * 5 / 4;
const MAX_HEADER_LINE: u64 = 4096;
const LENGTH_HEADER: &str = "content-length:";

/// A request, a notification or a response. A `null` member counts as absent.
#[derive(Debug, Deserialize)]
pub(super) struct Message {
    pub(super) id: Option<Value>,
    pub(super) method: Option<String>,
    pub(super) params: Option<Value>,
    pub(super) result: Option<Value>,
    pub(super) error: Option<Value>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Malformed {
    NotJson(String),
    NotAMessage(String),
}

/// Reads the next message, or `None` at the end of the input.
pub(super) fn read(input: &mut impl BufRead) -> Option<Result<Message, Malformed>> {
    let length = body_length(input)?;
    let mut limited = input.take(length);
    let message = match length {
        ..=MAX_BODY => parse(&mut limited),
        _ => Err(Malformed::NotAMessage(format!("a message may have {MAX_BODY} bytes at most"))),
    };
    io::copy(&mut limited, &mut io::sink()).ok()?;
    (limited.limit() == 0 || length > MAX_BODY).then_some(message)
}

/// Skips to the end of the next header that has a length, so that stray bytes cost no later
/// message.
fn body_length(input: &mut impl BufRead) -> Option<u64> {
    let mut length = None;
    let mut line = Vec::new();
    loop {
        line.clear();
        input.take(MAX_HEADER_LINE).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once(LENGTH_HEADER) {
            length = number.trim().parse().ok();
        } else if line.trim().is_empty() && length.is_some() {
            return length;
        }
    }
}

fn parse(mut body: impl Read) -> Result<Message, Malformed> {
    let Body { json, mut text } = Body::read(&mut body, decode)?;
    let mut message: Message = decode(&json)?;
    let members = [&mut message.params, &mut message.result, &mut message.error, &mut message.id];
    members.into_iter().flatten().for_each(|member| long_string::put_back(&mut text, member));
    Ok(message)
}

/// Editors send stray bytes and halves of surrogate pairs as they find them, and serde_json would
/// refuse the edit.
fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, Malformed> {
    let replaces_invalid_characters = true;
    let mut json = Deserializer::from_slice_with_options(
        body,
        replaces_invalid_characters,
        false,
        false,
        false,
        false,
    );
    json.set_allow_comments(false);
    json.set_ignore_trailing_commas(false);
    let message = T::deserialize(&mut json).and_then(|message| json.end().map(|()| message));
    message.map_err(|error| match error.is_data() {
        true => Malformed::NotAMessage(error.to_string()),
        false => Malformed::NotJson(error.to_string()),
    })
}

pub(super) fn write(output: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    write!(output, "Content-Length: {}\r\n\r\n", body.len())?;
    output.write_all(&body)?;
    output.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn methods(mut input: &[u8]) -> Vec<String> {
        let describe = |read: Result<Message, Malformed>| match read {
            Ok(message) => message.method.unwrap(),
            Err(Malformed::NotJson(_)) => "not JSON".to_owned(),
            Err(Malformed::NotAMessage(_)) => "not a message".to_owned(),
        };
        std::iter::from_fn(|| read(&mut input)).map(describe).collect()
    }

    #[test]
    fn reading_goes_on_after_bad_messages() {
        let input = b"noise\r\n\r\nContent-Length: x\r\n\r\n{}Content-Length: 1\r\n\r\n{\
            content-length: 1\r\nContent-Type: x\r\n\r\n7Content-Length: 14\r\n\r\n{\"method\":\"a\"}";
        assert_eq!(methods(input), ["not JSON", "not a message", "a"]);
    }

    #[test]
    fn invalid_characters_are_replaced() {
        let message = parse(b"{\"method\":\"\xff\\n\\udc00 \\ud83d\\ude00\"}".as_slice()).unwrap();
        assert_eq!(message.method.unwrap(), "\u{fffd}\n\u{fffd} 😀");
    }

    #[test]
    fn a_long_text_is_decoded_as_a_short_one() {
        let lines = br#"\"\\n \\\n\ud83d\ude00 \udc00\n"#.iter().chain(b"\xff").copied().cycle();
        let lines = Vec::from_iter(lines.take(32 * 5_000));
        // The pieces arrive cut at each byte of an escape.
        for margin in 0..32 {
            let start = format!(r#"{:margin$}{{"params":["\"",{{"text":""#, "");
            let body = [start.as_bytes(), &lines[..], br#""},"end"]}"#].concat();
            let expected = decode::<Message>(&body).unwrap().params;
            assert!(Body::read(&mut &body[..], decode).unwrap().json.len() < 100);
            assert!(parse(&body[..]).unwrap().params == expected);
        }
    }

    #[test]
    fn a_bad_escape_in_a_long_text_costs_no_later_message() {
        let lines = r"a line\n".repeat(10_000);
        let bodies = [format!(r#"{{"params":"{lines}\q{lines}"}}"#), r#"{"method":"a"}"#.into()];
        let input = bodies.map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len()));
        assert_eq!(methods(input.concat().as_bytes()), ["not JSON", "a"]);
    }

    #[test]
    fn a_length_beyond_the_input_allocates_nothing() {
        assert!(methods(b"Content-Length: 1000000000\r\n\r\n{}").is_empty());
        assert_eq!(methods(b"Content-Length: 99999999999999\r\n\r\n{}"), ["not a message"]);
    }
}
