//! The file around the test's body, and the methods that its class may need.

use std::collections::BTreeSet;

use super::INDENT;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Helper {
    Alu,
    Constant,
    Undef,
    Intrinsic,
    Io,
    Register,
    Texture,
    CreatePhi,
    FinishPhi,
    Initializer,
}

impl Helper {
    pub(super) fn name(self) -> &'static str {
        self.definition().0
    }

    fn definition(self) -> (&'static str, &'static str) {
        match self {
            Helper::Alu => ("alu", "\
struct operand {
   nir_def *def;
   std::vector<uint8_t> swizzle;
};

/* With its swizzles in place, where nir_swizzle would add a mov. */
nir_def *alu(nir_op op, unsigned components, unsigned bits, const std::vector<operand> &srcs)
{
   nir_alu_instr *instr = nir_alu_instr_create(b->shader, op);
   for (unsigned i = 0; i < srcs.size(); i++) {
      instr->src[i].src = nir_src_for_ssa(srcs[i].def);
      for (unsigned c = 0; c < NIR_MAX_VEC_COMPONENTS; c++)
         instr->src[i].swizzle[c] = c < srcs[i].swizzle.size() ? srcs[i].swizzle[c] : 0;
   }
   nir_def_init(&instr->instr, &instr->def, components, bits);
   nir_builder_instr_insert(b, &instr->instr);
   return &instr->def;
}"),
            Helper::Constant => ("imm", "\
nir_def *imm(unsigned bits, const std::vector<uint64_t> &components)
{
   nir_const_value values[NIR_MAX_VEC_COMPONENTS];
   for (unsigned c = 0; c < components.size(); c++)
      values[c] = nir_const_value_for_raw_uint(components[c], bits);
   return nir_build_imm(b, components.size(), bits, values);
}"),
            Helper::Undef => ("undef", "\
/* At the cursor, where nir_undef would go to the top. */
nir_def *undef(unsigned components, unsigned bits)
{
   nir_undef_instr *instr = nir_undef_instr_create(b->shader, components, bits);
   nir_builder_instr_insert(b, &instr->instr);
   return &instr->def;
}"),
            Helper::Intrinsic => ("last", "\
nir_intrinsic_instr *last()
{
   return nir_instr_as_intrinsic(nir_builder_last_instr(b));
}"),
            Helper::Io => ("io", "\
static nir_io_semantics io(unsigned location, unsigned slots)
{
   nir_io_semantics semantics = {};
   semantics.location = location;
   semantics.num_slots = slots;
   return semantics;
}"),
            Helper::Register => ("decl_reg", "\
/* At the cursor, where nir_decl_reg would go to the top. */
nir_def *decl_reg()
{
   nir_intrinsic_instr *instr = nir_intrinsic_instr_create(b->shader, nir_intrinsic_decl_reg);
   nir_def_init(&instr->instr, &instr->def, 1, 32);
   nir_builder_instr_insert(b, &instr->instr);
   return &instr->def;
}"),
            Helper::Texture => ("texture", "\
nir_tex_instr *texture(nir_texop op, glsl_sampler_dim dim, nir_alu_type type, unsigned components,
                       unsigned bits, const std::vector<std::pair<nir_tex_src_type, nir_def *>> &srcs)
{
   nir_tex_instr *instr = nir_tex_instr_create(b->shader, srcs.size());
   instr->op = op;
   instr->sampler_dim = dim;
   instr->dest_type = type;
   for (unsigned i = 0; i < srcs.size(); i++) {
      instr->src[i] = nir_tex_src_for_ssa(srcs[i].first, srcs[i].second);
      if (srcs[i].first == nir_tex_src_coord)
         instr->coord_components = srcs[i].second->num_components;
   }
   nir_def_init(&instr->instr, &instr->def, components, bits);
   nir_builder_instr_insert(b, &instr->instr);
   return instr;
}"),
            Helper::CreatePhi => ("create_phi", "\
/* It joins its block in finish_phi, once all its sources exist. */
nir_phi_instr *create_phi(unsigned components, unsigned bits)
{
   nir_phi_instr *phi = nir_phi_instr_create(b->shader);
   nir_def_init(&phi->instr, &phi->def, components, bits);
   return phi;
}"),
            Helper::FinishPhi => ("finish_phi", "\
void finish_phi(nir_phi_instr *phi, const std::vector<std::pair<nir_block *, nir_def *>> &srcs)
{
   for (const auto &src : srcs)
      nir_phi_instr_add_src(phi, src.first, src.second);
   nir_instr_insert(nir_after_phis(srcs[0].first->successors[0]), &phi->instr);
}"),
            Helper::Initializer => ("initialize", "\
/* From the bits of each scalar in order. With none, it is the null constant. */
static void initialize(nir_variable *var, const std::vector<uint64_t> &scalars)
{
   unsigned next = 0;
   var->constant_initializer = constant(var, var->type, scalars, next);
}

static nir_constant *constant(nir_variable *var, const glsl_type *type,
                              const std::vector<uint64_t> &scalars, unsigned &next)
{
   nir_constant *c = rzalloc(var, nir_constant);
   c->is_null_constant = scalars.empty();
   if (glsl_type_is_vector_or_scalar(type)) {
      for (unsigned i = 0; i < glsl_get_vector_elements(type) && next < scalars.size(); i++)
         c->values[i] = nir_const_value_for_raw_uint(scalars[next++], glsl_get_bit_size(type));
      return c;
   }
   c->num_elements = glsl_get_length(type);
   c->elements = ralloc_array(var, nir_constant *, c->num_elements);
   for (unsigned i = 0; i < c->num_elements; i++) {
      const glsl_type *part = glsl_type_is_struct(type) ? glsl_get_struct_field(type, i)
                                                        : glsl_get_array_element(type);
      c->elements[i] = constant(var, part, scalars, next);
   }
   return c;
}"),
        }
    }
}

/// The class has the test's name in its own, so that several files can be linked together.
pub(super) fn file(name: &str, helpers: &BTreeSet<Helper>, body: &str) -> String {
    let class = format!("nir_{name}_test");
    let lines =
        helpers.iter().flat_map(|helper| [""].into_iter().chain(helper.definition().1.lines()));
    let methods: String =
        lines.map(|it| format!("{}{it}\n", if it.is_empty() { "" } else { INDENT })).collect();
    let vector = if methods.contains("std::vector") { "#include <vector>\n\n" } else { "" };
    format!(
        "{vector}#include \"nir_test.h\"

class {class} : public nir_test {{
protected:
   {class}() : nir_test(\"{class}\") {{}}
{methods}}};

TEST_F({class}, exported)
{{
{body}}}
"
    )
}
