//! One run of any shader in a seeded world, with each value of one invocation.

use std::sync::Arc;

use ir_syntax::ir::Shader;
use nir::interpreter::{self, Observer, Options, Prepared, Report};
use world::{Datum, Kind, Place, Seeded};

use super::lens::{Lens, View};
use super::trace::{Entry, Observed, Trace};
use super::{naming, trials};
use crate::Error;

/// An input that is set can steer the shader to others, which are then set in their turn.
const MAX_ROUNDS: usize = 16;

/// Those of a comparison's trials that have no special values.
const ORDINARY_TRIALS: [usize; 5] = [0, 1, 9, 12, 13];

#[derive(Clone, Debug, Default)]
pub struct Watch {
    pub seed: u64,
    pub invocation: u32,
    /// Names and values, as [`Watched::inputs`] has them, to use in the place of made-up ones.
    pub inputs: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default)]
pub struct Watched {
    /// How many ran.
    pub invocations: u32,
    /// Names and values of what the invocation can have read.
    pub inputs: Vec<(String, String)>,
    pub observed: Vec<Observed>,
    /// What it wrote, and the memory that any invocation wrote.
    pub outputs: Vec<(String, String)>,
    /// It branched on an undefined value or stored through one.
    pub is_lost: bool,
    /// Why the run ended early. What it had computed by then is there.
    pub stopped: Option<Error>,
}

/// Interprets a shader that has no errors. `poll` is called often, and may unwind.
pub fn watch(shader: &Shader, watch: &Watch, poll: &dyn Fn()) -> Result<Watched, Error> {
    let (form, invocation) = (Prepared::new(shader), watch.invocation);
    let grid = trials::grid(&[&form]).map_err(Error::new)?;
    let invocations = grid.groups * grid.invocations();
    if invocation >= invocations {
        return Err(Error::new(format!("the run has {invocations} invocations, counted from 0")));
    }
    let run_in = |world: &Seeded, observer: Option<Observer>| {
        let mut lens = Lens::new(world.fresh(), View::default());
        let options =
            Options { observer, poll, step_limit: trials::STEP_LIMIT, ..Options::default() };
        (interpreter::run(&form, &grid, &mut lens, &options), lens.finish())
    };
    let world = |trial| trials::world(watch.seed, trial, &Arc::default());
    // An invocation that is discarded or goes astray shows little.
    let is_telling = |world: &Seeded| {
        let (report, (written, _)) = run_in(world, None);
        let is_kept =
            |it: Report| !it.lost.contains(&invocation) && !it.discarded.contains(&invocation);
        report.is_ok_and(is_kept) && written.values().any(|it| !it.is_undefined && it.size > 1)
    };
    let world = ORDINARY_TRIALS.into_iter().map(world).find(is_telling).unwrap_or_else(|| world(0));
    let run = |observer: Option<Observer>| run_in(&world, observer);
    let is_own = |place: &Place| place.invocation().is_none_or(|it| it == invocation);
    let mut pending = components(&watch.inputs)?;
    for _ in 0..MAX_ROUNDS {
        let count = pending.len();
        let inputs = if count == 0 { Vec::new() } else { run(None).1.1.inputs };
        for (place, kind, datum) in inputs.iter().filter(|it| is_own(&it.0)) {
            let name = naming::result(&[&form], place);
            let is_meant =
                |given: &String| *given == name || name.strip_suffix(".x") == Some(given);
            for (_, text) in pending.extract_if(.., |(given, _)| is_meant(given)) {
                let wrong = || Error::new(format!("`{text}` is not a value for `{name}`"));
                world.give(place, parse(&text, *kind, datum.size).ok_or_else(wrong)?);
            }
        }
        if pending.len() == count {
            break;
        }
    }
    if let Some((name, _)) = pending.first() {
        return Err(Error::new(format!("the invocation reads no input named `{name}`")));
    }
    let (trace, (report, (written, touched))) =
        Trace::record(&form, Some(invocation), |it| run(Some(it)));
    let kind = |datum: Datum| {
        let of_entry = |entry: &Entry| {
            Some(entry.kind(&form, entry.data.iter().position(|it| it.bits == datum.bits)?))
        };
        trace.entries.iter().rev().find_map(of_entry)
    };
    // Memory is shared, and what the invocation never held is another's.
    let output = |(place, datum): (Place, Datum)| {
        let kind = kind(datum).or(place.invocation().map(|_| Kind::Integer))?;
        Some((place, kind, datum))
    };
    let list = |mut places: Vec<(Place, Kind, Datum)>| {
        places.sort_by(|a, b| a.0.cmp(&b.0));
        naming::listed(&[&form], invocation, &places, true)
    };
    let is_read = |it: &(Place, Kind, Datum)| {
        is_own(&it.0) && (it.0.invocation().is_some() || kind(it.2).is_some())
    };
    Ok(Watched {
        invocations,
        inputs: list(touched.inputs.into_iter().filter(is_read).collect()),
        observed: trace.observed(&form, invocation),
        outputs: list(written.into_iter().filter(|it| is_own(&it.0)).filter_map(output).collect()),
        is_lost: report.as_ref().is_ok_and(|report| report.lost.contains(&invocation)),
        stopped: report.err(),
    })
}

/// Takes `uv.xy = (1, 2)` apart. Without letters, the values are those from `x` on.
fn components(inputs: &[(String, String)]) -> Result<Vec<(String, String)>, Error> {
    let mut all = Vec::new();
    for (name, values) in inputs {
        let values: Vec<_> =
            values.trim_matches(['(', ')', ' ']).split(',').map(str::trim).collect();
        let is_swizzle = |letters: &str| letters.chars().all(|it| "xyzw".contains(it));
        let (stem, letters) = match name.rsplit_once('.').filter(|it| is_swizzle(it.1)) {
            Some(parts) => parts,
            None if values.len() == 1 => {
                all.push((name.clone(), values[0].to_owned()));
                continue;
            }
            None => (name.as_str(), "xyzw".get(..values.len()).unwrap_or_default()),
        };
        if letters.len() != values.len() {
            return Err(Error::new(format!("`{name}` does not have {} components", values.len())));
        }
        all.extend(
            letters
                .chars()
                .zip(values)
                .map(|(at, value)| (format!("{stem}.{at}"), value.to_owned())),
        );
    }
    Ok(all)
}

/// Hexadecimal digits give the bits of any kind.
fn parse(text: &str, kind: Kind, size: u8) -> Option<Datum> {
    Some(match (text.strip_prefix("0x"), kind) {
        (Some(digits), _) => Datum::new(u64::from_str_radix(digits, 16).ok()?, size),
        (None, Kind::Float) => Datum::real(text.parse().ok()?, size),
        (None, Kind::Integer) => Datum::new(text.parse::<i64>().ok()? as u64, size),
        (None, Kind::Boolean) => {
            Datum::new(u64::from(text.parse::<bool>().ok()?).wrapping_neg(), size)
        }
    })
}
