//! Helix has no headless mode, so it is typed at through a pseudo-terminal.

use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, thread};

use super::isolated;
use crate::support::{SMALL, folder, piped, repository};

struct Terminal {
    child: Child,
    output: Receiver<Vec<u8>>,
}

impl Terminal {
    fn new(mut child: Child) -> Terminal {
        let mut screen = child.stdout.take().unwrap();
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(read @ 1..) = screen.read(&mut chunk) {
                let _ = sender.send(chunk[..read].to_vec());
            }
        });
        Terminal { child, output }
    }

    fn type_until(&mut self, keys: &str, word: &str) {
        self.child.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
        let mut drawn = Vec::new();
        while !String::from_utf8_lossy(&drawn).contains(word) {
            let chunk = self.output.recv_timeout(Duration::from_secs(60));
            drawn.extend(chunk.unwrap_or_else(|_| {
                panic!("no {word:?} in {:?}", String::from_utf8_lossy(&drawn))
            }));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
#[ignore = "needs Helix, in HELIX or on PATH, and util-linux's script"]
fn helix_shows_and_mends_a_mistake() {
    let languages = fs::read_to_string(repository().join("editors/helix/languages.toml")).unwrap();
    let manual = fs::read_to_string(repository().join("docs/editors.md")).unwrap();
    assert!(manual.contains(&languages), "the manual gives other lines than those tested");

    let misspelt = SMALL.replace("fmul", "fmlu");
    let home =
        folder(&[("helix/languages.toml", languages.as_bytes()), ("a.nir", misspelt.as_bytes())]);
    let mut command = isolated("script", home.path());
    command.args(["-qfc", "stty rows 40 cols 160; exec \"$HELIX\" a.nir", "/dev/null"]);
    command.env("HELIX", env::var_os("HELIX").unwrap_or("hx".into()));
    command.env("SHELL", "/bin/sh").env("TERM", "xterm-256color");
    let mut terminal = Terminal::new(piped(&mut command));

    terminal.type_until("", "●");
    terminal.type_until("]d a", "Change");
    terminal.type_until("\r:write\r", "written");
    assert_eq!(fs::read_to_string(home.path().join("a.nir")).unwrap(), SMALL);
}
