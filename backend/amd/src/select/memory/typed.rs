//! Buffer loads whose format is in the instruction, as RADV uses them for vertex attributes.

use amd_isa::buffer_format;
use nir::Value;

use super::Location;
use crate::mir::Class;
use crate::select::{Selected, Selector};

/// The hardware's data format for a name such as `r16g16_snorm`, by the widths of its channels from
/// the lowest.
fn data_format(widths: &[u32]) -> Option<u8> {
    Some(match widths {
        [8] => 1,
        [16] => 2,
        [8, 8] => 3,
        [32] => 4,
        [16, 16] => 5,
        [11, 11, 10] => 6,
        [10, 10, 10, 2] => 9,
        [8, 8, 8, 8] => 10,
        [32, 32] => 11,
        [16, 16, 16, 16] => 12,
        [32, 32, 32] => 13,
        [32, 32, 32, 32] => 14,
        _ => return None,
    })
}

fn number_format(name: &str) -> Option<u8> {
    let position = ["unorm", "snorm", "uscaled", "sscaled", "uint", "sint", "", "float"]
        .iter()
        .position(|&known| known == name);
    position.map(|number| number as u8)
}

impl Selector<'_> {
    /// Fetches as many channels at once as there is a format for and the alignment allows.
    pub(super) fn load_typed(
        &mut self,
        at: Location,
        format: Option<&str>,
        dest: Value,
    ) -> Selected {
        let refusal = || format!("the format `{}` cannot be fetched", format.unwrap_or("none"));
        let (channels, number) =
            format.and_then(|name| name.split_once('_')).ok_or_else(refusal)?;
        let widths: Vec<u32> =
            channels.split(char::is_alphabetic).filter_map(|width| width.parse().ok()).collect();
        let (info, number) = (self.nir[dest], number_format(number).ok_or_else(refusal)?);
        let is_packed = widths.iter().any(|width| width % 8 != 0);
        let needs_alignment = !self.gfx.has_unaligned_typed_fetch();
        let wanted = usize::from(info.components).min(widths.len());
        let mut parts = crate::select::values::Held::new();
        while parts.len() < wanted {
            let done = parts.len();
            let here = at.advanced(widths[..done].iter().sum::<u32>() / 8);
            let fits = |count: &usize| {
                let bytes = widths[done..done + count].iter().sum::<u32>() / 8;
                *count == 1 || !needs_alignment || here.alignment().is_multiple_of(bytes)
            };
            // A format with channels to spare is better than a second fetch.
            let missing = wanted - done;
            let (count, data) = (missing..=widths.len() - done)
                .chain((1..missing).rev())
                .filter(|count| if is_packed { *count == widths.len() } else { fits(count) })
                .find_map(|count| {
                    Some((count.min(missing), data_format(&widths[done..done + count])?))
                })
                .ok_or_else(refusal)?;
            let result = self.temp(Class::vgprs(count as u8));
            let op = self.named(&format!("tbuffer_load_format_{}", &"xyzw"[..count]))?;
            let encoded = buffer_format(self.gfx, data, number).ok_or_else(refusal)?;
            let load = self.emit_at(op, here, &[result], None);
            (load.fields.format, load.traits.storage) = (encoded, at.storage(false));
            for channel in self.dwords(result) {
                let is_float = !matches!(number, 4 | 5);
                parts.push(
                    if is_float && info.bits == 16 {
                        self.resize_float(channel, 32, 16, false)
                    } else {
                        channel
                    }
                    .into(),
                );
            }
        }
        self.define_parts(dest, parts);
        Ok(())
    }
}
