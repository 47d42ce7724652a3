//! The views of compiled code. They are checked against the backend's result, so better code breaks
//! none.

use super::*;
use crate::fixture::{Fixture, LOOP};
use crate::{File, HintAmount, InlayHint, Settings};

fn code(fixture: &Fixture, target: &str) -> MachineCode {
    let choice = TargetChoice { target: target.parse().ok(), wave: None, needs_chip: false };
    fixture.snapshot().machine_code(fixture.cursor, choice).unwrap().unwrap()
}

/// The loop as the second shader of a log, with the cursor as in `marked`.
fn second_shader(marked: &str) -> Fixture {
    Fixture::new(&format!("{LOOP}nir_opt_dce\n{}", LOOP.replace(&marked.replace("$0", ""), marked)))
}

fn hover(fixture: &Fixture) -> String {
    fixture.snapshot().hover(fixture.cursor).unwrap().unwrap().markdown
}

fn hints(fixture: &mut Fixture, hints: HintAmount) -> Vec<InlayHint> {
    fixture.document.set_settings(Settings { hints, ..Settings::default() });
    fixture.snapshot().inlay_hints(fixture.document.text().span()).unwrap()
}

/// A compute shader that loads `count` values per lane, and only then stores each.
fn with_live_values(count: usize) -> String {
    let access = |index: usize| format!("base={}, align_mul=4, align_offset=0", 1024 * (index % 8));
    let loads =
        (0..count).map(|n| format!("32 %{} = @load_shared (%{n}) ({})\n", n + 1, access(n)));
    let stores = (0..count)
        .map(|n| format!("@store_shared (%{}, %{count}) (wrmask=x, {})\n", n + 1, access(n)));
    let header = "shader: MESA_SHADER_COMPUTE\nworkgroup_size: 256, 1, 1\nshared_size: 8192\nimpl main {\nblock b0:\n";
    let body: String = loads.chain(stores).collect();
    format!("{header}32 %0 = @load_local_invocation_index\n{body}block b1:\n}}\n")
}

#[test]
fn hover_shows_the_lines_instructions_for_a_named_target() {
    let fixture = second_shader("fm$0ul");
    let (code, hover) = (code(&fixture, ""), hover(&fixture));
    let multiply = code
        .compiled()
        .instructions
        .iter()
        .find(|machine| machine.text.starts_with("v_mul_f32"))
        .unwrap();
    assert!(
        hover.starts_with("nir-analyzer's code for **gfx1030 wave64**, an estimated "),
        "{hover}"
    );
    for part in [
        &code.with_encoding(multiply, 0),
        "`%9` is **divergent**",
        "In `v",
        "Live here: ",
        "fmul a: float",
    ] {
        assert!(hover.contains(part), "no `{part}` in {hover}");
    }
}

#[test]
fn a_folded_line_says_where_it_went_and_shows_that_code() {
    let hover = hover(&second_shader("fn$0eg"));
    assert!(hover.contains("folded into line 71.") && hover.contains("v_mul_f32"), "{hover}");
}

#[test]
fn a_listing_maps_each_of_its_lines_to_the_document() {
    let fixture = second_shader("fm$0ul");
    let code = code(&fixture, "");
    for style in [ListingStyle::Machine, ListingStyle::Interleaved] {
        let listing = code.listing(style);
        assert_eq!(listing.text.lines().count(), listing.sources.len());
        assert!(
            code.compiled()
                .instructions
                .iter()
                .all(|machine| listing.text.contains(&*machine.text))
        );
        let multiply = listing.text.lines().position(|line| line.contains("v_mul_f32")).unwrap();
        assert!(listing.sources[multiply].unwrap().touches(fixture.cursor));
    }
}

#[test]
fn a_file_compiles_as_a_document_does() {
    let fixture = second_shader("fm$0ul");
    let text = fixture.document.text().to_string();
    let from_file = File::new(&text).unwrap().machine_code(1, TargetChoice::default()).unwrap();
    assert_eq!(
        from_file.listing(ListingStyle::Interleaved),
        code(&fixture, "").listing(ListingStyle::Interleaved)
    );
}

#[test]
fn hints_come_in_the_amount_asked_for() {
    let mut fixture = Fixture::new(&LOOP.replace('\n', "\r\n"));
    let chart = code(&fixture, "").pressure();
    let [all, changes, peak, off] =
        [HintAmount::All, HintAmount::Changes, HintAmount::Peak, HintAmount::Off]
            .map(|amount| hints(&mut fixture, amount));
    assert_eq!((all.len(), peak.len(), off.len()), (chart.lines.len(), 1, 0));
    assert!(1 < changes.len() && changes.len() < all.len());
    let most = chart.peak.unwrap();
    assert_eq!(peak[0].label, format!("{} VGPR · {} SGPR ◀ peak", most.vgprs, most.sgprs));
    assert!(chart.lines.iter().all(|line| line.vgprs <= most.vgprs));
    assert!(
        all.iter()
            .all(|hint| fixture.source(Span { start: hint.offset, end: hint.offset + 1 }) == "\r")
    );
}

#[test]
fn the_peak_lists_what_is_live_and_what_another_wave_takes() {
    let chart_of = |count| code(&Fixture::new(&with_live_values(count as usize)), "").pressure();
    let waves_of = |count| chart_of(count).occupancy.unwrap().waves;
    let chart = chart_of(70);
    let (peak, next) = (chart.peak.unwrap(), chart.next_wave.unwrap());
    assert!(
        peak.live.len() >= 69
            && peak.live.is_sorted_by_key(|value| std::cmp::Reverse(value.instructions))
    );
    assert!(waves_of(70 - next.shed_vgprs) >= next.waves);
    assert_eq!(waves_of(71 - next.shed_vgprs), waves_of(70));
    assert_eq!(chart_of(2).next_wave, None);
}

#[test]
fn an_empty_shader_peaks_at_nothing_on_its_first_line() {
    let fixture =
        Fixture::new("shader: MESA_SHADER_FRAGMENT\nimpl main {\nblock b0:\nblock b1:\n}\n");
    let peak = code(&fixture, "gfx1030").pressure().peak.unwrap();
    assert_eq!((peak.span.start, peak.vgprs, peak.sgprs, peak.live), (0, 0, 0, Vec::new()));
}

#[test]
fn the_hovers_table_adds_up_when_it_is_cut_short() {
    let hover = hover(&Fixture::new(&with_live_values(70).replace("MESA_SHADER", "MESA$0_SHADER")));
    let table = hover.lines().skip_while(|line| !line.starts_with("| Live at the peak")).skip(2);
    let cells = table
        .take_while(|line| line.starts_with('|'))
        .map(|line| line.split('|').nth(2).unwrap().trim());
    let vgprs: Vec<u32> = cells.map(|cell| cell.parse().unwrap()).collect();
    assert_eq!(vgprs, [[1; 12].as_slice(), &[58, 70]].concat(), "{hover}");
}

#[test]
fn freeing_vgprs_is_advised_only_where_it_adds_a_wave() {
    let with_lds =
        |bytes| code(&Fixture::new(&with_live_values(70).replace("8192", bytes)), "gfx1030");
    let (roomy, tight) = (with_lds("8192"), with_lds("20000"));
    assert!(
        roomy.summary().contains("7 waves per SIMD (6 in whole workgroups), limited by VGPRs"),
        "{}",
        roomy.summary()
    );
    assert_eq!(roomy.pressure().next_wave.map(|next| (next.waves, next.shed_vgprs)), Some((8, 6)));
    assert_eq!(tight.pressure().next_wave, None);
    assert_eq!(
        tight.occupancy().unwrap().explanation,
        "Occupancy: 6 waves per SIMD, limited by LDS. Each workgroup of 256 lanes takes 20000 bytes of LDS on \
         one compute unit. Freeing VGPRs alone would not add a wave. RADV's \"Subgroups per SIMD\" counts waves of 32 \
         lanes; in that unit this is 12."
    );
}

#[test]
fn spills_that_a_large_workgroup_forces_are_explained() {
    let code =
        code(&Fixture::new(&with_live_values(70).replace("256, 1, 1", "1024, 1, 1")), "gfx1030");
    let explanation = code.occupancy().unwrap().explanation;
    let cause = "For a whole workgroup to start, a wave can have at most 64 VGPRs; the peak is 6 above that.";
    assert!(explanation.contains(cause), "{explanation}");
    assert!(!code.summary().contains("no spills"));
}

#[test]
fn occupancy_is_a_bound_without_the_header_and_is_converted_beside_radvs_figure() {
    let summary = |text: &str, target| code(&Fixture::new(text), target).summary();
    let whole = with_live_values(2);
    assert!(summary(&whole, "gfx1030").contains("· 16 waves per SIMD"));
    assert!(
        summary(&whole.replace("shared_size: 8192\n", ""), "gfx1030")
            .contains("· up to 16 waves per SIMD")
    );
    let logged = format!("{whole}Compute Shader:\n*** SHADER STATS ***\nSubgroups per SIMD: 32\n");
    assert!(summary(&logged, "gfx1030").contains("16 waves per SIMD (32 in RADV's wave32 units)"));
    assert!(
        !summary(&logged, "gfx900").contains("RADV")
            && !summary(&whole, "gfx1030").contains("RADV")
    );
}

#[test]
fn spills_are_marked() {
    let mut fixture = Fixture::new(&with_live_values(300));
    assert!(hints(&mut fixture, HintAmount::Peak).iter().any(|hint| hint.label.contains("spills")));
    assert!(!code(&fixture, "").summary().contains("no spills"));
}

#[test]
fn an_unsupported_line_is_marked_and_the_rest_still_compiles() {
    let mut fixture = Fixture::edited(LOOP, "u2f32 %1", "@load_from_$0the_future (%1)");
    let line_end = fixture.document.text().line_span(10).end;
    let hints = hints(&mut fixture, HintAmount::Peak);
    assert!(hints.iter().any(|hint| hint.label == "unsupported" && hint.offset == line_end));
    assert!(hover(&fixture).starts_with("Unsupported on **gfx1030 wave64**"));
    assert!(code(&fixture, "").summary().contains("incomplete"));
}

#[test]
fn the_lens_counts_the_drivers_code_without_its_padding() {
    let driver = "disasm:\n\ts_nop 0 ; bf800000\n\t(then repeated 2 times)\n\ts_endpgm ; bf810000\n\ts_code_end ; bf9f0000\n";
    let fixture = Fixture::new(&format!("{LOOP}{driver}"));
    let ours = code(&fixture, "").compiled().instructions.len();
    let title = fixture.snapshot().lens_title(0).unwrap().unwrap();
    let parts: Vec<_> = title.split(" · ").collect();
    assert!(parts[0].starts_with("gfx1030 wave64 ("), "{title}");
    assert_eq!(parts[1], format!("{ours} instructions (driver: 4)"));
    assert_eq!(code(&fixture, "cypress").driver_instructions(), None);
}

#[test]
fn two_targets_are_compared_line_by_line() {
    let fixture = second_shader("@store$0_shared");
    let comparison = code(&fixture, "gfx1030").compare(&code(&fixture, "gfx1100"));
    assert_eq!(comparison.names, ["gfx1030 wave64", "gfx1100 wave64"]);
    let store = comparison.lines.iter().find(|line| line.span.touches(fixture.cursor)).unwrap();
    let has = |side: usize, mnemonic: &str| {
        store.code[side].iter().any(|text| text.starts_with(mnemonic))
    };
    assert!(has(0, "ds_write_b32") && has(1, "ds_store_b32"));
    assert!(comparison.to_text().contains("| ds_store_b32"));
}

#[test]
fn a_panic_in_the_backend_is_a_failure_but_a_cancellation_passes_through() {
    let (parsed, options) = (Parsed::new(LOOP.to_owned()), backend::Options::default());
    let failure = compile(&parsed, &[], &options, &|| panic!("out of registers")).unwrap_err();
    assert_eq!(failure.to_string(), "a bug in nir-analyzer stopped the backend: out of registers");
    let cancel = || panic::resume_unwind(Box::new(salsa::Cancelled::PendingWrite));
    assert!(
        salsa::Cancelled::catch(AssertUnwindSafe(|| compile(&parsed, &[], &options, &cancel)))
            .is_err()
    );
}

#[test]
fn a_shader_that_stores_nothing_says_so_in_place_of_a_peak() {
    for last in ["32 %10 = fneg %9", "32 %10 = fneg "] {
        let store = LOOP.lines().find(|line| line.contains("@store_shared")).unwrap();
        let snapshot = Fixture::new(&LOOP.replace(store, last)).snapshot();
        let code = snapshot.machine_code(0, Default::default()).unwrap().unwrap();
        assert!(code.summary().ends_with(NO_EFFECT), "{}", code.summary());
        assert_eq!(code.pressure().peak, None);
        let hints = snapshot.inlay_hints(snapshot.text().span()).unwrap();
        assert_eq!(hints.iter().map(|hint| &hint.label).collect::<Vec<_>>(), [NO_EFFECT]);
    }
    let loose = Fixture::new("32 %1 = fneg %0\n").snapshot();
    assert!(loose.machine_code(0, Default::default()).unwrap().unwrap().pressure().peak.is_some());
}

#[test]
fn the_values_that_would_win_a_wave_are_idle_at_the_peak_and_suffice() {
    let text = with_live_values(70);
    let fixture = Fixture::new(&text);
    let code = code(&fixture, "gfx1030");
    let next = code.pressure().next_wave.unwrap();
    assert_eq!(next.values.iter().map(|value| value.vgprs).sum::<u32>(), next.shed_vgprs);
    assert!(code.occupancy().unwrap().explanation.contains(&next.advice()));
    // Each is stored right behind its load, as the advice has it.
    let moved = next.values.iter().fold(text.clone(), |moved, value| {
        let store = format!("@store_shared ({},", value.name);
        let store = text.lines().find(|line| line.starts_with(&store)).unwrap();
        let (load, early) = (fixture.source(value.span), store.replace("%70", &value.name));
        moved.replace(store, "").replace(&load, &format!("{load}\n{early}"))
    });
    let after = self::code(&Fixture::new(&moved), "gfx1030").occupancy().unwrap();
    assert_eq!((next.lines_left, after.waves), (0, next.waves));
}

#[test]
fn a_line_that_spills_names_the_value_the_cause_and_the_cost() {
    let text = with_live_values(70).replace("256, 1, 1", "1024, 1, 1");
    let chart = code(&Fixture::new(&text), "gfx1030").pressure();
    let mut spilling = chart.lines.iter().filter(|line| line.spills);
    let hovers = [spilling.next(), spilling.next_back()].map(|line| {
        let (above, rest) = text.split_at(line.unwrap().span.start as usize);
        let hover = hover(&Fixture::new(&format!("{above}{}", rest.replacen('@', "@$0", 1))));
        hover.split_once("The line ").unwrap().1.lines().next().unwrap().to_owned()
    });
    expect_test::expect![[r#"
        **spills** `%63`, because the peak needs 70 VGPRs where there is room for 64. That takes 1 instruction on scratch memory, at 256 bytes a wave.
        **reloads** `%68`, because the peak needs 70 VGPRs where there is room for 64. That takes 1 instruction on scratch memory, at 256 bytes a wave.
        Occupancy: 8 waves per SIMD, limited by VGPRs. For a whole workgroup to start, a wave can have at most 64 VGPRs; the peak is 6 above that. Spilled values take 12 instructions on scratch memory, at 256 bytes a wave; none of them in loops. With 38 VGPRs fewer at the peak, registers would allow 16 waves per SIMD. %31, %32, %33, %34, %35, %36, %37, %38 and 30 more are live there but not used, and without them no line would be too high. Computing a value later helps only if its operands are live by then anyway. RADV's "Subgroups per SIMD" counts waves of 32 lanes; in that unit this is 16."#]]
        .assert_eq(&(hovers.join("\n") + "\n" + &chart.occupancy.unwrap().explanation));
}
