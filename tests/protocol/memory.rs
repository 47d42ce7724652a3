//! The server's resident memory, as Linux reports it.

use std::time::Duration;

use serde_json::json;

use crate::support::{Client, SMALL, example};

const MIB: usize = 1 << 20;

fn resident(client: &Client) -> usize {
    bytes_of(client, "RssAnon:")
}

fn bytes_of(client: &Client, field: &str) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{}/status", client.process_id())).unwrap();
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    kibibytes.trim_end_matches("kB").trim().parse::<usize>().unwrap() << 10
}

#[test]
fn a_log_that_is_opened_is_never_in_memory_twice() {
    let chatter = format!("{}\n", "and so on ".repeat(10)).repeat(1000);
    let log = (example("loop.nir") + &chatter).repeat(500);
    let peak = |text: &str| {
        let mut client = Client::with(text);
        assert_eq!(client.errors(), json!([]));
        bytes_of(&client, "VmHWM:")
    };
    let grown = peak(&log) - peak(SMALL);
    assert!(log.len() / 2 < grown && grown < log.len() * 3 / 2, "{grown} for {}", log.len());
}

#[test]
fn closing_a_document_returns_its_memory() {
    let shader = example("loop.nir");
    let log = shader.repeat(16 * MIB / shader.len());
    let mut client = Client::with(SMALL);
    client.errors();
    let small = resident(&client);
    client.change(json!([{ "text": log }]));
    client.errors();
    let grown = resident(&client) - small;
    assert!(grown > log.len(), "{grown}");

    client.notify("textDocument/didClose", Client::about(json!({})));
    let is_returned = (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        resident(&client) < small + log.len() / 2
    });
    assert!(is_returned, "{small} bytes became {}", resident(&client));
}

#[test]
fn memory_stays_flat_over_ten_thousand_edits() {
    let mut client = Client::with(SMALL);
    let mut edit = |count| {
        for step in 0..count {
            // A name that is never repeated shows up any table that only grows.
            let line = format!("    32 %3 = fmul %2, %2 // {}\n", client.version);
            client.replace((7, 0), (8, 0), &line);
            assert_eq!(client.errors(), json!([]));
            if step % 20 == 0 {
                assert!(
                    client
                        .ask("textDocument/hover", Client::at(7, 13))
                        .to_string()
                        .contains("v_mul_f32")
                );
            }
        }
        resident(&client)
    };
    let (warm, later) = (edit(1000), edit(10_000));
    assert!(later < warm + 2 * MIB, "{warm} bytes became {later}");
}
