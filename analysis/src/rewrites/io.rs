//! Loads and stores of inputs and outputs, and the `io location=...` that describes them.

use ir_syntax::ir::{InstrId, InstrKind, Stage};
use ir_syntax::ops::{AluType, BaseType, IndexKind, Intrinsic};

use super::editor::{Editor, index_type};
use super::slots::Space;

/// Fields of the number that old dumps print. Mesa 20.3 shows `mediump` only there, unless in a
/// fragment shader.
const LOCATION_BITS: i64 = 0x7f;
const MEDIUMP_BIT: i64 = 1 << 23;
const HIGH_HALF_BIT: i64 = 1 << 25;
const MAX_SLOTS: u32 = 63;

/// The words that Mesa prints before `mediump`.
const LEADING_WORDS: [&str; 7] =
    ["location=", "slots=", "explicit_strict", "dualsrc", "fbfetch", "coherent", "perview"];

#[derive(Clone, Copy)]
pub(super) struct Access<'a> {
    pub(super) instr: InstrId,
    pub(super) is_output: bool,
    pub(super) is_store: bool,
    /// `None` where the dump does not say.
    pub(super) ty: Option<AluType>,
    pub(super) space: Space,
    /// `None` for a name that we do not know.
    pub(super) location: Option<u32>,
    pub(super) slots: u32,
    pub(super) is_mediump: bool,
    pub(super) is_high_half: bool,
    pub(super) is_second_source: bool,
    pub(super) words: &'a str,
}

pub(super) fn accesses<'a>(editor: &'a Editor) -> impl Iterator<Item = Access<'a>> {
    editor.instrs().filter_map(|instr| Access::read(editor, instr))
}

impl<'a> Access<'a> {
    fn read(editor: &'a Editor, instr: InstrId) -> Option<Self> {
        let shader = editor.shader;
        let InstrKind::Intrinsic(intrinsic, _) = shader[instr].kind else { return None };
        let index = shader.intrinsic_index(instr, IndexKind::io_semantics)?;
        let (is_store, is_output) =
            (intrinsic.name().starts_with("store_"), intrinsic.name().ends_with("_output"));
        if !(is_output
            || intrinsic.name().ends_with("_input")
            || intrinsic == Intrinsic::load_input_vertex)
        {
            return None;
        }
        let words = &shader[index.words?];
        let location = value_of(words, "location=")?;
        let space = Space::of_name(location).unwrap_or(match (shader.header.stage, is_output) {
            (Some(Stage::Vertex), false) => Space::Attribute,
            (Some(Stage::Fragment), true) => Space::FragmentResult,
            _ => Space::Varying,
        });
        let code = editor.index_code(instr, index).map_or(0, |(_, code)| code);
        let interpolated = (intrinsic == Intrinsic::load_interpolated_input)
            .then(|| AluType::new(BaseType::Float, editor.dest_size(instr).bits));
        Some(Access {
            instr,
            is_output,
            is_store,
            ty: index_type(editor, instr, type_index(is_store)).or(interpolated),
            space,
            location: space.number(location),
            slots: value_of(words, "slots=")
                .and_then(|slots| slots.parse().ok())
                .unwrap_or(1)
                .min(MAX_SLOTS),
            is_mediump: value_of(words, "mediump").is_some() || code & MEDIUMP_BIT != 0,
            is_high_half: value_of(words, "high_16bits").is_some() || code & HIGH_HALF_BIT != 0,
            is_second_source: value_of(words, "dualsrc").is_some(),
            words,
        })
    }

    /// The slot, if this is a varying.
    pub(super) fn varying(&self) -> Option<u32> {
        self.location.filter(|_| self.space == Space::Varying)
    }

    /// Whether the location is printed as a number, as it was until Mesa 23.0.
    pub(super) fn is_numbered(&self) -> bool {
        value_of(self.words, "location=").is_some_and(|location| location.parse::<u32>().is_ok())
    }

    /// Puts the location and the two flags into the text, and keeps the other words.
    pub(super) fn write(&self, editor: &Editor) {
        self.write_as(editor, self.is_numbered());
    }

    pub(super) fn write_as(&self, editor: &Editor, as_number: bool) {
        let is_same = |number| {
            value_of(self.words, "location=").and_then(|old| self.space.number(old)) == Some(number)
        };
        let changed =
            self.location.filter(|&number| !is_same(number) || as_number != self.is_numbered());
        let location = changed.map(|number| {
            let name = self.space.name(number).filter(|_| !as_number);
            format!("location={}", name.unwrap_or_else(|| number.to_string()))
        });
        let flags = [
            ("mediump", self.is_mediump, MEDIUMP_BIT),
            ("high_16bits", self.is_high_half, HIGH_HALF_BIT),
        ];
        let others = self.words.split(' ').filter(|word| flags.iter().all(|flag| flag.0 != *word));
        let mut words: Vec<_> = others
            .map(|word| {
                location.as_deref().filter(|_| word.starts_with("location=")).unwrap_or(word)
            })
            .collect();
        let at = words
            .iter()
            .take_while(|word| LEADING_WORDS.iter().any(|it| word.starts_with(it)))
            .count();
        words.splice(at..at, flags.iter().filter(|flag| flag.1).map(|flag| flag.0));
        editor.set_index(self.instr, IndexKind::io_semantics, &words.join(" "), |code| {
            let code =
                self.location.map_or(code, |number| code & !LOCATION_BITS | i64::from(number));
            flags
                .iter()
                .fold(code, |code, &(_, is_set, bit)| if is_set { code | bit } else { code & !bit })
        });
    }
}

pub(super) fn type_index(is_store: bool) -> IndexKind {
    if is_store { IndexKind::src_type } else { IndexKind::dest_type }
}

/// The rest of the word that starts with `start`.
fn value_of<'a>(words: &'a str, start: &str) -> Option<&'a str> {
    words.split(' ').find_map(|word| word.strip_prefix(start))
}
