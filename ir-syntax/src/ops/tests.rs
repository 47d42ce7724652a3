//! What has to hold for every row of the tables, and a few rows spelt out.

use std::fmt::Debug;

use super::*;

/// Fails if two rows share a spelling, since one of them could then not be looked up.
fn check_rows<T: Copy + Debug + Eq>(
    all: &[T],
    name: fn(T) -> &'static str,
    from_name: fn(&str) -> Option<T>,
    description: fn(T) -> &'static str,
) {
    for &row in all {
        assert_eq!(from_name(name(row)), Some(row));
        let text = description(row);
        assert!(text.ends_with('.') && text.len() < 160, "{row:?}: {text}");
        assert!(text.matches('`').count().is_multiple_of(2), "{row:?}: {text}");
    }
    assert_eq!(from_name(""), None);
}

#[test]
fn every_row_is_found_by_name_and_described() {
    check_rows(AluOp::ALL, AluOp::name, AluOp::from_name, AluOp::description);
    check_rows(Intrinsic::ALL, Intrinsic::name, Intrinsic::from_name, Intrinsic::description);
    check_rows(IndexKind::ALL, IndexKind::name, IndexKind::from_name, IndexKind::description);
    check_rows(
        IndexKind::ALL,
        IndexKind::printed_name,
        IndexKind::from_name,
        IndexKind::description,
    );
    check_rows(TexOp::ALL, TexOp::name, TexOp::from_name, TexOp::description);
    check_rows(TexSource::ALL, TexSource::name, TexSource::from_name, TexSource::description);
    check_rows(SamplerDim::ALL, SamplerDim::name, SamplerDim::from_name, SamplerDim::description);
}

#[test]
fn other_spellings_are_understood() {
    assert_eq!(Intrinsic::from_name("use"), Some(Intrinsic::r#use));
    assert_eq!(IndexKind::from_name("stream-id"), Some(IndexKind::stream_id));
    assert_eq!(IndexKind::from_name("exec_scope"), Some(IndexKind::execution_scope));
    assert_eq!(TexOp::from_name("txf_ms_mcs"), Some(TexOp::txf_ms_mcs_intel));
    assert_eq!(TexSource::from_name("ms_mcs"), Some(TexSource::ms_mcs_intel));
    assert_eq!(SamplerDim::from_name("2D-MSAA"), Some(SamplerDim::Ms));
}

#[test]
fn no_name_is_both_an_alu_opcode_and_a_texture_operation() {
    for op in TexOp::ALL {
        assert_eq!(AluOp::from_name(op.name()), None);
    }
}

fn check_newest_first(name: &str, spans: &[Versions]) {
    let end = |span: &Versions| span.last.unwrap_or(Version::new(u8::MAX, 0));
    assert!(spans.iter().all(|span| span.contains(span.first)), "{name}");
    assert!(spans.is_sorted_by(|newer, older| end(newer) > end(older)), "{name}");
}

#[test]
fn signatures_come_newest_first() {
    for op in AluOp::ALL {
        check_newest_first(
            op.name(),
            &Vec::from_iter(op.signatures().iter().map(|info| info.versions)),
        );
    }
    for op in Intrinsic::ALL {
        check_newest_first(
            op.name(),
            &Vec::from_iter(op.signatures().iter().map(|info| info.versions)),
        );
    }
}

#[test]
fn alu_signatures_are_well_formed() {
    for op in AluOp::ALL {
        for info in op.signatures() {
            assert!(!info.inputs.is_empty(), "{op}");
            assert!(
                info.output_size == 0 || info.inputs.iter().all(|input| input.size != 0),
                "{op}"
            );
            assert!(!info.commutative || info.inputs[0] == info.inputs[1], "{op}");
        }
    }
}

fn has_repeats<T: PartialEq>(items: &[T]) -> bool {
    items.iter().enumerate().any(|(at, item)| items[..at].contains(item))
}

#[test]
fn intrinsic_signatures_are_well_formed() {
    for op in Intrinsic::ALL {
        for info in op.signatures() {
            assert!(!has_repeats(info.indices), "{op}");
            assert!(
                !has_repeats(&Vec::from_iter(info.sources.iter().map(|source| source.name))),
                "{op}"
            );
            match info.dest.map(|dest| dest.bit_sizes) {
                Some(BitSizes::SameAsSource(source)) => {
                    assert!(usize::from(source) < info.sources.len(), "{op}")
                }
                Some(BitSizes::Mask(mask)) => assert_eq!(mask & (2 | 4 | 128), 0, "{op}"),
                None => {}
            }
        }
    }
}

#[test]
fn a_store_with_a_write_mask_names_its_value() {
    for op in Intrinsic::ALL.iter().filter(|op| op.name().starts_with("store_")) {
        for info in
            op.signatures().iter().filter(|info| info.indices.contains(&IndexKind::write_mask))
        {
            let value = info.sources.iter().find(|source| source.name == "value");
            assert_eq!(value.map(|value| value.components), Some(Components::Variable), "{op}");
        }
    }
}

#[test]
fn divergence_rules_have_the_operands_they_need() {
    for op in Intrinsic::ALL {
        let needed = match op.divergence() {
            Divergence::Reduction => IndexKind::cluster_size,
            Divergence::InclusiveScan => IndexKind::reduction_op,
            Divergence::FromSourcesIfFetchInactive => IndexKind::fetch_inactive,
            Divergence::FromResourceAccess => IndexKind::access,
            _ => continue,
        };
        assert!(op.info().indices.contains(&needed) && !op.info().sources.is_empty(), "{op}");
    }
}

#[test]
fn every_index_is_used() {
    let signatures = || Intrinsic::ALL.iter().flat_map(|op| op.signatures());
    for index in IndexKind::ALL {
        assert!(signatures().any(|info| info.indices.contains(index)), "{index}");
    }
}

#[test]
fn suggested_values_name_things_that_exist() {
    assert!(IndexKind::reduction_op.values().iter().all(|name| AluOp::from_name(name).is_some()));
    assert!(IndexKind::image_dim.values().iter().all(|name| SamplerDim::from_name(name).is_some()));
}

#[test]
fn types_are_read_as_they_are_printed() {
    for name in ["float", "float32", "int8", "uint64", "bool1"] {
        assert_eq!(AluType::from_name(name).unwrap().to_string(), name);
    }
    for name in ["", "float3", "uint032", "invalid"] {
        assert_eq!(AluType::from_name(name), None);
    }
}

#[test]
fn an_alu_row_says_what_it_reads_as() {
    let shift = AluOp::ishl.info();
    assert_eq!((shift.output.to_string().as_str(), shift.output_size), ("int", 0));
    assert_eq!(shift.inputs[1], AluInput { ty: AluType::new(BaseType::Uint, 32), size: 0 });
    assert!(!shift.commutative && !shift.associative);

    let dot = AluOp::fdot3.info();
    assert_eq!((dot.output_size, dot.inputs[0].size), (1, 3));
    assert!(dot.commutative && !dot.associative);
}

#[test]
fn an_intrinsic_row_says_what_it_reads_as() {
    let load = Intrinsic::load_ssbo.info();
    let buffer = Source { name: "buffer", components: Components::Any };
    assert_eq!(load.sources, [buffer, Source { name: "offset", components: Components::Fixed(1) }]);
    assert_eq!(
        load.dest,
        Some(Dest { components: Components::Variable, bit_sizes: BitSizes::ANY })
    );
    assert!(load.can_eliminate && !load.can_reorder);

    let bit_sizes = |op: Intrinsic| op.info().dest.map(|dest| dest.bit_sizes);
    assert_eq!(bit_sizes(Intrinsic::ddx), Some(BitSizes::Mask(16 | 32)));
    assert_eq!(bit_sizes(Intrinsic::shuffle), Some(BitSizes::SameAsSource(0)));
    assert_eq!(bit_sizes(Intrinsic::store_ssbo), None);
}

#[test]
fn spans_say_when_something_existed() {
    let legacy = Intrinsic::ssbo_atomic_add.versions();
    assert_eq!(legacy, Versions { first: Version::OLDEST, last: Some(Version::new(23, 1)) });
    let unified = Intrinsic::ssbo_atomic.versions();
    assert_eq!(unified, Versions { first: Version::new(23, 2), last: None });
    assert!(unified.contains(Version::new(26, 1)) && !unified.contains(Version::new(22, 3)));
    assert_eq!(IndexKind::atomic_op.versions(), unified);
}

#[test]
fn a_row_belongs_to_the_driver_that_its_tag_names() {
    let drivers = (Intrinsic::ALL.iter().map(|op| (op.name(), op.driver())))
        .chain(AluOp::ALL.iter().map(|op| (op.name(), op.driver())))
        .chain(TexOp::ALL.iter().map(|op| (op.name(), op.driver())));
    for (name, driver) in drivers {
        let tagged = if name.contains("r600") { Some(Driver::R600) } else { Driver::of_tag(name) };
        assert_eq!(driver, tagged, "{name}");
    }
}

#[test]
fn facts_agree_with_signatures() {
    for &op in Intrinsic::ALL {
        let info = op.info();
        if info.indices.contains(&IndexKind::atomic_op) && op.memory().is_some() {
            assert_eq!((op.effect(), op.atomic_op()), (Some(Effect::Atomic), None), "{op}");
        }
        if op.system_value().is_some() || op.effect() == Some(Effect::Load) {
            assert!(info.dest.is_some(), "{op}");
        }
        assert!(op.supply().is_none() || op.system_value().is_some(), "{op}");
        assert!(op.image_op().is_none() || op.naming().is_some(), "{op}");
        for other in [op.successor(), op.lowered()].into_iter().flatten() {
            assert_eq!((other.memory(), other.image_op()), (op.memory(), op.image_op()), "{op}");
            assert_eq!(other.source("compare"), op.source("compare"), "{op}");
        }
    }
}

#[test]
fn conversions_are_found_by_their_types() {
    for &op in AluOp::ALL.iter().filter(|op| op.is(AluFact::Converts)) {
        assert_eq!(AluOp::conversion(op.info().inputs[0].ty.base, op.info().output), Some(op));
    }
    assert_eq!(AluOp::conversion(BaseType::Int, AluType::new(BaseType::Float, 8)), None);
}
