//! Places and values, as a person would write them.

use ir_syntax::ir::{Shape, Stage, Variable};
use ir_syntax::ops::{Components, Intrinsic};
use nir::interpreter::{Direction, Prepared};
use nir::slots::Space;
use world::{Buffer, Datum, Event, Image, Kind, Location, Part, Place, Varying, signed};

pub(super) fn number(datum: Datum, kind: Kind) -> String {
    match (kind, datum.size) {
        _ if datum.is_undefined => "undefined".to_owned(),
        (Kind::Boolean, _) | (_, 1) => (datum.bits != 0).to_string(),
        (Kind::Float, 64) => format!("{:?}", datum.to_f64()),
        (Kind::Float, 16 | 32) => format!("{:?}", datum.to_f64() as f32),
        _ => match signed(datum.bits, datum.size) {
            small @ -0x1_0000..=0x1_0000 => small.to_string(),
            _ => format!("{:#x}", datum.bits),
        },
    }
}

pub(super) fn vector(parts: Vec<String>) -> String {
    if parts.len() == 1 { parts.concat() } else { format!("({})", parts.join(", ")) }
}

fn letter(component: u8) -> String {
    match "xyzw".get(usize::from(component)..=usize::from(component)) {
        Some(letter) => letter.to_owned(),
        None => format!("[{component}]"),
    }
}

/// The name of a vector, and which of its components a place is. `None` for a scalar.
type Name = (String, Option<u8>);

fn varying(forms: &[&Prepared], direction: Direction, varying: &Varying) -> Name {
    let space = match (forms[0].stage, direction) {
        (Stage::Vertex, Direction::Input) => Space::Attribute,
        (Stage::Fragment, Direction::Output) => Space::FragmentResult,
        _ => Space::Varying,
    };
    let declared = forms.iter().find_map(|form| {
        let (variable, at) = form.variable_at(direction, varying)?;
        let (shader, variable) = (form.shader, &form.shader[variable]);
        let name = &shader[variable.name];
        match shader[variable.ty].shape {
            Shape::Numeric { rows: 1, .. } => Some((name.to_owned(), None)),
            Shape::Numeric { columns: ..=1, scalar, .. } if scalar.bits < 64 => {
                Some((name.to_owned(), Some(at as u8)))
            }
            _ => None,
        }
    });
    let component = Some(varying.component);
    let (mut name, component) = declared.unwrap_or_else(|| match &varying.location {
        &Location::Slot(slot) => {
            (space.name(slot).unwrap_or(format!("location {slot}")), component)
        }
        Location::Base(base) => (format!("base {base}"), component),
        Location::Named(path) => (path.to_string(), component),
    });
    match varying.part {
        Part::Whole => {}
        Part::High16Bits => name = format!("(high half) {name}"),
        Part::SecondSource => name = format!("(second source) {name}"),
        Part::Stream(stream) => name = format!("(stream {stream}) {name}"),
    }
    (varying.vertex.map_or(name.clone(), |vertex| format!("(vertex {vertex}) {name}")), component)
}

fn name(forms: &[&Prepared], place: &Place) -> Name {
    match place {
        Place::Memory(address) => (format!("global[{address:#x}]"), None),
        Place::Buffer(buffer, offset) => {
            let buffer = match buffer {
                Buffer::Uniform(index) => format!("ubo{index}"),
                Buffer::Storage(index) => format!("ssbo{index}"),
                Buffer::Counters(index) => format!("counters{index}"),
                Buffer::PushConstants => "push_constants".to_owned(),
                Buffer::Payload => "payload".to_owned(),
            };
            (format!("{buffer}[{offset}]"), None)
        }
        Place::Uniform(word) => (format!("uniform[{}]", word / 4), Some(*word as u8 % 4)),
        Place::Member { path, component, .. } => {
            let is_scalar = forms.iter().any(|form| {
                let shader = form.shader;
                let is_it = |it: &Variable| {
                    shader[it.name] == **path
                        && matches!(shader[it.ty].shape, Shape::Numeric { rows: 1, .. })
                };
                shader.variables.iter().any(is_it)
            });
            (path.to_string(), Some(*component).filter(|&it| it != u8::MAX && !is_scalar))
        }
        Place::Input(input) => varying(forms, Direction::Input, input),
        Place::Output(output) => varying(forms, Direction::Output, output),
        Place::SystemValue { name, component, .. } => {
            let dest = Intrinsic::from_name(name).and_then(|op| op.info().dest);
            let is_scalar = dest.is_some_and(|it| it.components == Components::Fixed(1));
            (
                name.strip_prefix("load_").unwrap_or(name).to_owned(),
                (!is_scalar).then_some(*component),
            )
        }
        Place::Texel { image, coordinates: [x, y, z, last], component } => {
            let image = match image {
                Image::Index(index) => format!("image{index}"),
                Image::Named(name) => name.to_string(),
            };
            let rest = if (*z, *last) == (0, 0) { String::new() } else { format!(", {z}, {last}") };
            (format!("{image}[{x}, {y}{rest}]"), Some(*component))
        }
        Place::Event { event, .. } => match event {
            Event::Discard => ("the fragment".to_owned(), None),
            Event::Emit { stream } => (format!("the count of vertices in stream {stream}"), None),
            Event::Cut { vertices, .. } => {
                (format!("whether a strip ends after vertex {}", vertices - 1), None)
            }
            Event::Other { name, operand, component, .. } => {
                (format!("@{name} source {operand}"), Some(*component))
            }
        },
    }
}

/// One component.
pub(super) fn result(forms: &[&Prepared], place: &Place) -> String {
    match name(forms, place) {
        (name, Some(component)) => format!("{name}.{}", letter(component)),
        (name, None) => name,
    }
}

pub(super) fn result_value(place: &Place, datum: Option<Datum>, kind: Kind) -> String {
    match (datum, place) {
        (None, _) => "not written".to_owned(),
        (Some(datum), Place::Event { event: Event::Discard, .. }) => {
            if datum.bits == 0 { "kept" } else { "discarded" }.to_owned()
        }
        (Some(datum), Place::Event { event: Event::Cut { .. }, .. }) => {
            number(datum, Kind::Boolean)
        }
        (Some(datum), Place::Event { event: Event::Emit { .. }, .. }) => {
            number(datum, Kind::Integer)
        }
        (Some(datum), _) => number(datum, kind),
    }
}

pub(super) fn whole_output(form: &Prepared, output: &Varying) -> String {
    varying(&[form], Direction::Output, &Varying { vertex: None, ..output.clone() }).0
}

pub(super) fn whole_input(forms: &[Prepared; 2], place: &Place) -> String {
    name(&forms.each_ref(), place).0
}

/// Joins the components of each vector, as in `uv.xy = (1.0, 0.5)`. Those of other invocations say
/// whose they are. `places` is sorted.
pub(super) fn listed(
    forms: &[&Prepared],
    invocation: u32,
    places: &[(Place, Kind, Datum)],
    with_zeros: bool,
) -> Vec<(String, String)> {
    let mut rows: Vec<(String, Option<u32>, String, Vec<String>)> = Vec::new();
    for (place, kind, datum) in places.iter().filter(|it| with_zeros || it.2.bits != 0) {
        let (name, component) = name(forms, place);
        let owner = place.invocation().filter(|&it| it != invocation);
        let (letter, value) =
            (component.map(letter).unwrap_or_default(), result_value(place, Some(*datum), *kind));
        match rows.iter_mut().rev().take(16).find(|row| (&row.0, row.1) == (&name, owner)) {
            Some(row) => {
                row.2 += &letter;
                row.3.push(value);
            }
            None => rows.push((name, owner, letter, vec![value])),
        }
    }
    rows.sort_by_key(|row| row.1);
    let row = |(name, owner, letters, values): (String, Option<u32>, String, _)| {
        let dot = if letters.is_empty() { "" } else { "." };
        let owner = owner.map_or(String::new(), |it| format!(" of invocation {it}"));
        (format!("{name}{dot}{letters}{owner}"), vector(values))
    };
    rows.into_iter().map(row).collect()
}
