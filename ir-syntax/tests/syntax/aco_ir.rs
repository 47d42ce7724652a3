//! ACO's IR in a log.

use ir_syntax::log::{AcoClass, AcoConstant, AcoListing, AcoOperand, AcoPlace, aco_listings};

const LOG: &str = "After Spilling:
ACO shader stage: SW (CS), HW (COMPUTE_SHADER)
BB0
/* logical preds: / linear preds: / kind: top-level, */
\tlive in: %1
\t(  1 vgpr,   2 sgpr)    s2: (kill)%1:s[0-1],  v1: %2:v[0] = p_startpgm

After RA:
ACO shader stage: compute_cs
BB0
/* logical preds: / linear preds: / kind: top-level, branch, */
\t// 0x10 a.comp:3:0
\t v2b: (precise)(nuw)%3:v[4][16:32] = v_fma_f16 -|hi((is16bit)%2:v[0])|, neg(-0.5), 1/(2*PI) *2
MESA: warning: another thread
\t lv1: %4:v[9] = v_pk_add_f16 %3:v[4].yx*[-1,1], 0x3c00.xx clamp
\tp_cbranch_z %0:exec BB2, BB1
BB2
/* logical preds: BB0, / linear preds: BB0, BB1, / kind: uniform, */
\tp_parallelcopy
\t    v1: %5:v[5] = %2:v[0]
\t    s1: %6:m0 = -16
\timage_store %7:s[8-15],  s4: undef, (%5:v[5], %2:v[0]) 2d
\t v1: %8:v[1] = v_dual_mov_b32 0 :: v1: %9:v[2] = v_dual_mov_b32 %5:v[5]
\t(  4 clk)   v[2-3], vcc = v_mad_u64_u32 v1, s2, 0
\ts_sendmsg sendmsg(gs, cut, 0)

Compute Shader
disasm:
\ts_endpgm ; bfb00000
";

fn summary(text: &str, listing: &AcoListing) -> Vec<String> {
    let list = |operands: &[AcoOperand]| {
        let texts: Vec<_> = operands.iter().map(|operand| &text[operand.span.range()]).collect();
        texts.join("; ")
    };
    let lines = listing.instructions.iter().map(|line| {
        let (definitions, operands) = (list(&line.definitions), list(&line.operands));
        format!("{definitions} <{}> {operands} <{}>", line.opcode, &text[line.modifiers.range()])
    });
    lines.collect()
}

#[test]
fn every_form_of_instruction_is_taken_apart() {
    let listings = aco_listings(LOG);
    let titles: Vec<_> = listings.iter().map(|listing| listing.title.unwrap()).collect();
    assert_eq!(titles, ["After Spilling", "After RA"]);
    assert_eq!(summary(LOG, &listings[0]), ["s2: (kill)%1:s[0-1]; v1: %2:v[0] <p_startpgm>  <>"]);
    assert_eq!(
        summary(LOG, &listings[1]),
        [
            "v2b: (precise)(nuw)%3:v[4][16:32] <v_fma_f16> -|hi((is16bit)%2:v[0])|; neg(-0.5); \
             1/(2*PI) <*2>",
            "lv1: %4:v[9] <v_pk_add_f16> %3:v[4].yx*[-1,1]; 0x3c00.xx <clamp>",
            " <p_cbranch_z> %0:exec <BB2, BB1>",
            "v1: %5:v[5]; s1: %6:m0 <p_parallelcopy> %2:v[0]; -16 <>",
            " <image_store> %7:s[8-15]; s4: undef; (%5:v[5]; %2:v[0]) <2d>",
            "v1: %8:v[1] <v_dual_mov_b32> 0 <>",
            "v1: %9:v[2] <v_dual_mov_b32> %5:v[5] <>",
            "v[2-3]; vcc <v_mad_u64_u32> v1; s2; 0 <>",
            " <s_sendmsg>  <sendmsg(gs, cut, 0)>",
        ]
    );
}

#[test]
fn operands_and_blocks_are_decoded() {
    let listing = &aco_listings(LOG)[1];
    let [fma, add, branch, _, store, ..] = &listing.instructions[..] else { panic!() };
    let result = &fma.definitions[0];
    assert_eq!(&LOG[result.temporary.unwrap().span.range()], "%3");
    assert_eq!(result.class, Some(AcoClass { is_vector: true, is_linear: false, bytes: 2 }));
    let register = result.register.clone().unwrap();
    assert_eq!((register.place, register.bits), (AcoPlace::Vgprs(4..5), Some(16..32)));
    assert_eq!(fma.operands[1].constant, Some(AcoConstant::Float(-0.5)));
    assert_eq!(add.operands[1].constant, Some(AcoConstant::Integer(0x3c00)));
    assert_eq!(store.operands[0].register.as_ref().unwrap().place, AcoPlace::Sgprs(8..16));
    assert_eq!(branch.operands[0].temporary, None);
    assert_eq!(branch.targets.iter().map(|name| name.number).collect::<Vec<_>>(), [2, 1]);
    let block = &listing.blocks[1];
    assert_eq!((block.logical_predecessors.len(), block.instructions.clone()), (1, 3..9));
    assert_eq!(&LOG[block.linear_predecessors[1].span.range()], "BB1");
    assert!(LOG[block.span.range()].starts_with("BB2") && block.span.end == listing.span.end);
}

#[test]
fn a_saved_log_reads_as_a_clean_one() {
    let lines = LOG.lines().enumerate();
    let saved: String = lines.map(|(at, line)| format!("[{at}.5] radv: {line}\r\n")).collect();
    let read = |text| -> Vec<_> { aco_listings(text).iter().map(|it| summary(text, it)).collect() };
    assert_eq!(read(&saved), read(LOG));
}

#[test]
fn a_log_may_be_cut_anywhere() {
    for end in 0..LOG.len() {
        for listing in aco_listings(&LOG[..end]) {
            assert!(summary(&LOG[..end], &listing).len() <= 9 && listing.span.end as usize <= end);
        }
    }
}
