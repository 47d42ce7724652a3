//! Loads and stores of inputs and outputs, and the `io location=...` that describes them.

use ir_syntax::decode::slots::Space;
use ir_syntax::decode::{IoFlag, IoSemantics};
use ir_syntax::ir::{InstrId, InstrKind, Stage};
use ir_syntax::ops::{AluType, BaseType, Effect, IndexKind, Intrinsic, Memory};

use super::editor::{Editor, index_type};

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
    /// The location as it is printed.
    pub(super) spelling: &'a str,
}

pub(super) fn accesses<'a>(editor: &'a Editor) -> impl Iterator<Item = Access<'a>> {
    editor.instrs().filter_map(|instr| Access::read(editor, instr))
}

impl<'a> Access<'a> {
    fn read(editor: &'a Editor, instr: InstrId) -> Option<Self> {
        let shader = editor.shader;
        let InstrKind::Intrinsic(intrinsic, _) = shader[instr].kind else { return None };
        let index = shader.intrinsic_index(instr, IndexKind::io_semantics)?;
        let is_output = match (intrinsic.memory(), intrinsic) {
            (Some(Memory::Output), _) => true,
            (Some(Memory::Input), _)
            | (_, Intrinsic::load_r600_per_vertex_input)
            | (_, Intrinsic::load_r600_indirect_per_vertex_input) => false,
            _ => return None,
        };
        let is_store = intrinsic.effect() == Some(Effect::Store);
        let words = &shader[index.words?];
        let io = IoSemantics::parse(words);
        let location = Some(io.location).filter(|location| !location.is_empty())?;
        let space = Space::of_name(location).unwrap_or(match (shader.header.stage, is_output) {
            (Some(Stage::Vertex), false) => Space::Attribute,
            (Some(Stage::Fragment), true) => Space::FragmentResult,
            _ => Space::Varying,
        });
        let code = editor.index_code(instr, index).map_or(0, |(_, code)| code);
        // Mesa 20.3 shows `mediump` only in the number, unless in a fragment shader.
        let has = |flag: IoFlag| io.has(flag) || code & flag.code_bit().unwrap_or(0) != 0;
        let interpolated = (intrinsic == Intrinsic::load_interpolated_input)
            .then(|| AluType::new(BaseType::Float, editor.dest_size(instr).bits));
        Some(Access {
            instr,
            is_output,
            is_store,
            ty: index_type(editor, instr, type_index(is_store)).or(interpolated),
            space,
            location: space.number(location),
            slots: io.slots.unwrap_or(1).min(MAX_SLOTS),
            is_mediump: has(IoFlag::MediumPrecision),
            is_high_half: has(IoFlag::High16Bits),
            is_second_source: has(IoFlag::DualSource),
            words,
            spelling: location,
        })
    }

    /// The slot, if this is a varying.
    pub(super) fn varying(&self) -> Option<u32> {
        self.location.filter(|_| self.space == Space::Varying)
    }

    /// Whether the location is printed as a number, as it was until Mesa 23.0.
    pub(super) fn is_numbered(&self) -> bool {
        self.spelling.parse::<u32>().is_ok()
    }

    /// Puts the location and the two flags into the text, and keeps the other words.
    pub(super) fn write(&self, editor: &Editor) {
        self.write_as(editor, self.is_numbered());
    }

    pub(super) fn write_as(&self, editor: &Editor, as_number: bool) {
        let is_same = |number| self.space.number(self.spelling) == Some(number);
        let changed =
            self.location.filter(|&number| !is_same(number) || as_number != self.is_numbered());
        let location = changed.map(|number| {
            let name = self.space.name(number).filter(|_| !as_number);
            format!("location={}", name.unwrap_or_else(|| number.to_string()))
        });
        let flags =
            [(IoFlag::MediumPrecision, self.is_mediump), (IoFlag::High16Bits, self.is_high_half)]
                .map(|(flag, is_set)| (flag.word(), is_set, flag.code_bit().unwrap_or(0)));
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
            let code = self
                .location
                .map_or(code, |number| code & !IoSemantics::LOCATION_BITS | i64::from(number));
            flags
                .iter()
                .fold(code, |code, &(_, is_set, bit)| if is_set { code | bit } else { code & !bit })
        });
    }
}

pub(super) fn type_index(is_store: bool) -> IndexKind {
    if is_store { IndexKind::src_type } else { IndexKind::dest_type }
}
