//! Texture operations, the roles of their sources, and sampler dimensions.
//!
//! A row reads `name ["other spelling"] {releases} (column) +fact... "description";`. The column
//! of an operation is its result, a texel unless given. That of a source is its number of
//! components, if that is fixed.

use super::table::{cell, named_enum};
use super::version::versions;
use super::{Driver, Versions};

macro_rules! dated_enum {
    (
        $(#[$meta:meta])* $enum:ident, $column:ident: $type:ty;
        $(
            $variant:ident $([$($alias:literal)*])? {$($versions:tt)*} $(($($cell:tt)*))?
            $(+ $fact:ident $(($detail:expr))?)* $description:literal;
        )*
    ) => {
        named_enum! { $(#[$meta])* $enum $($variant $([$($alias)*])?: $description;)* }

        impl $enum {
            /// The releases that may have it, under any spelling.
            pub fn versions(self) -> Versions {
                static VERSIONS: &[Versions] = &[$(versions!($($versions)*)),*];
                VERSIONS[self as usize]
            }

            pub fn $column(self) -> $type {
                static CELLS: &[$type] = &[$($column!($($($cell)*)?)),*];
                CELLS[self as usize]
            }

            fn facts(self) -> &'static [TexFact] {
                use Driver::*;
                static FACTS: &[&[TexFact]] = &[$(&[$(TexFact::$fact $(($detail))?),*]),*];
                FACTS[self as usize]
            }

            pub fn is(self, fact: TexFact) -> bool {
                self.facts().contains(&fact)
            }

            /// The driver that it belongs to; `None` for common NIR.
            pub fn driver(self) -> Option<Driver> {
                cell!(self, TexFact::Of(driver) => driver)
            }
        }
    };
}

/// Something that holds for some texture operations or sources.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum TexFact {
    /// The operation takes its level of detail from the coordinates of the whole quad.
    ImplicitLod,
    /// The operation's coordinates and levels are integers that count texels and levels.
    CountsTexels,
    /// The source is a deref, or stands in for one.
    Deref,
    /// It belongs to this driver.
    Of(Driver),
}

/// What a texture operation gives.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct TexResult {
    /// Not counting the residency code of a sparse lookup.
    pub width: TexWidth,
    pub ty: TexType,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum TexWidth {
    Fixed(u8),
    /// Four components for each of this many texels, or one for each in a shadow lookup.
    Texels(u8),
    /// One for each dimension of a level, and one more for the layers of an array.
    Extent,
    /// Four for a buffer, and otherwise eight.
    Descriptor,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum TexType {
    /// An integer exactly when the texture holds integers.
    Sampled,
    Float,
    Integer,
    Bool,
    /// `float16` or `uint16`.
    Half,
    Any,
}

macro_rules! result {
    () => {
        result!(Texels(1), Sampled)
    };
    ($width:ident $(($count:literal))?, $ty:ident) => {
        TexResult { width: TexWidth::$width $(($count))?, ty: TexType::$ty }
    };
}

macro_rules! components {
    () => {
        None
    };
    ($count:literal) => {
        Some($count)
    };
}

dated_enum! {
    /// What a texture instruction does.
    TexOp, result: TexResult;
    tex {..} +ImplicitLod "Samples a texture at the level of detail that the coordinate's derivatives imply.";
    txb {..} +ImplicitLod "Samples a texture at the implied level of detail plus a bias.";
    txl {..} "Samples a texture at a given level of detail.";
    txd {..} "Samples a texture at the level of detail that given derivatives imply.";
    txf {..} +CountsTexels "Reads one texel at integer coordinates, without filtering.";
    txf_ms {..} +CountsTexels "Reads one sample of a multisampled texel.";
    txf_ms_fb {..} +CountsTexels "Reads one sample of the multisampled framebuffer.";
    txf_ms_mcs_intel ["txf_ms_mcs"] {..} (Texels(1), Integer) +CountsTexels +Of(Intel) "Intel: reads the word that says how a texel's samples are compressed.";
    txs {..} (Extent, Integer) +CountsTexels "The size of a texture level, followed by the layer count for an array.";
    lod {..} (Fixed(2), Float) +ImplicitLod "The level of detail that sampling would use, with and without clamping.";
    tg4 {..} "Gathers one channel from each of the four texels that bilinear filtering would blend.";
    query_levels {..} (Fixed(1), Integer) "The number of mipmap levels of a texture.";
    texture_samples {..} (Fixed(1), Integer) "The number of samples in each texel of a texture.";
    samples_identical {..} (Fixed(1), Bool) +CountsTexels "True only if all samples of a texel are known to be equal.";
    tex_prefetch ["tex (pre-dispatchable)"] {..} "A `tex` that the hardware may issue before the shader starts.";
    fragment_fetch_amd ["fragment_fetch"] {..} +CountsTexels +Of(Amd) "AMD: reads one stored colour of a compressed multisampled texel.";
    fragment_mask_fetch_amd ["fragment_mask_fetch"] {..} (Fixed(1), Integer) +CountsTexels +Of(Amd) "AMD: reads the FMASK word that maps a texel's samples to its stored colours.";
    descriptor_amd {22.3..} (Descriptor, Any) +Of(Amd) "AMD: the image or buffer descriptor of a texture.";
    sampler_descriptor_amd {23.0..} (Fixed(4), Any) +Of(Amd) "AMD: the descriptor of a sampler.";
    lod_bias ["lod_bias_agx"] {23.1..} (Fixed(1), Float) "The level-of-detail bias set in a sampler.";
    has_custom_border_color_agx {24.2..} (Fixed(1), Bool) +Of(Apple) "Apple: whether a sampler has a custom border colour.";
    custom_border_color_agx {24.2..} (Fixed(4), Any) +Of(Apple) "Apple: the custom border colour of a sampler.";
    hdr_dim_nv {23.3..} (Fixed(4), Sampled) +Of(Nvidia) "NVIDIA: queries the dimensions in a texture's header.";
    tex_type_nv {23.3..} (Fixed(4), Sampled) +Of(Nvidia) "NVIDIA: queries the type in a texture's header.";
    sample_pos_nv {25.3..} (Fixed(4), Sampled) +Of(Nvidia) "NVIDIA: the position of a sample of a multisampled texture.";
    image_min_lod_agx {25.1..} (Fixed(1), Half) +Of(Apple) "Apple: the lowest level of detail that an image view allows.";
    sample_weighted_qcom {25.3..} (Fixed(4), Sampled) +Of(Qualcomm) "Adreno: filters a region of texels with weights from a second texture.";
    box_filter_qcom {25.3..} (Fixed(4), Sampled) +Of(Qualcomm) "Adreno: averages the texels in a box around the coordinate.";
    block_match_sad_qcom {25.3..} (Fixed(4), Sampled) +Of(Qualcomm) "Adreno: sums the absolute differences between blocks of two textures.";
    block_match_ssd_qcom {25.3..} (Fixed(4), Sampled) +Of(Qualcomm) "Adreno: sums the squared differences between blocks of two textures.";
    resinfo_intel {25.3..} (Fixed(4), Integer) +Of(Intel) "Intel: a texture's size in xyz and its number of levels in w.";
    sparse_residency_intel {25.3..} (Fixed(1), Sampled) +Of(Intel) "Intel: samples the first channel and returns a residency code with it.";
    sparse_residency_txf_intel {25.3..} (Fixed(1), Sampled) +Of(Intel) "Intel: reads the first channel of a texel and returns a residency code with it.";
    txs_lod0_intel {26.2..} (Extent, Integer) +Of(Intel) "Intel: the size of a texture's first level.";
    dual_pan {26.2..} (Texels(2), Sampled) +Of(Arm) "Mali: samples two textures with one instruction.";
    gradient_pan {26.2..} (Fixed(2), Sampled) +Of(Arm) "Mali: works out the level-of-detail information for a later sample.";
}

dated_enum! {
    /// The role of a source of a texture instruction.
    TexSource, components: Option<u8>;
    coord {..} "The position in the texture, followed by the layer for an array.";
    projector {..} (1) "What the coordinate and the comparator are divided by.";
    comparator {..} (1) "The reference depth of a shadow comparison.";
    offset {..} "A whole number of texels added to the position.";
    bias {..} (1) "What is added to the implied level of detail.";
    lod {..} (1) "The level of detail.";
    min_lod {..} (1) "The lowest level of detail that may be used.";
    ms_index {..} (1) "Which sample of a multisampled texel to read.";
    ms_mcs_intel ["ms_mcs"] {..} (4) +Of(Intel) "Intel: the compression word from `txf_ms_mcs_intel`.";
    ddx {..} "How fast the coordinate changes along the screen's x axis.";
    ddy {..} "How fast the coordinate changes along the screen's y axis.";
    texture_deref {..} (1) +Deref "The texture, as a deref of its variable.";
    sampler_deref {..} (1) +Deref "The sampler, as a deref of its variable.";
    texture_offset {..} (1) "What is added to the instruction's texture index.";
    sampler_offset {..} (1) "What is added to the instruction's sampler index.";
    texture_handle {..} "The texture, as a bindless handle or a descriptor.";
    sampler_handle {..} "The sampler, as a bindless handle or a descriptor.";
    plane {..} (1) "Which plane of a multi-planar (YUV) texture to read.";
    backend1 {21.3..} "An operand whose meaning the driver chooses.";
    backend2 {21.3..} "A second operand whose meaning the driver chooses.";
    texture_deref_intrinsic {24.2..} (1) +Deref "The texture, as an intrinsic that stands in for a deref.";
    sampler_deref_intrinsic {24.2..} (1) +Deref "The sampler, as an intrinsic that stands in for a deref.";
    lod_bias_min_agx {25.1..} (1) +Of(Apple) "Apple: the bias and the lowest level of detail, packed together.";
    max_lod_kk {25.3..} (1) +Of(Apple) "Metal: the highest level of detail that may be used.";
    texture_heap_offset {25.3..} (1) "The texture, as a byte offset into the resource heap.";
    sampler_heap_offset {25.3..} (1) "The sampler, as a byte offset into the sampler heap.";
    ref_coord {25.3..} "The position in the second texture.";
    texture_2_deref {25.3..} (1) +Deref "The second texture, as a deref of its variable.";
    sampler_2_deref {25.3..} (1) +Deref "The second sampler, as a deref of its variable.";
    texture_2_handle {25.3..} (1) "The second texture, as a bindless handle.";
    sampler_2_handle ["ref_sampler_handle"] {25.3..} (1) "The second sampler, as a bindless handle.";
    texture_2_heap_offset {26.2..} (1) "The second texture, as a byte offset into the resource heap.";
    sampler_2_heap_offset {26.2..} (1) "The second sampler, as a byte offset into the sampler heap.";
    block_size {25.3..} "The size of the blocks that are compared.";
    box_size {25.3..} (2) "The size of the box that is averaged.";
    var_handle_pan {26.2..} (1) +Of(Arm) "Mali: the varying to interpolate as the coordinate, by handle.";
    var_buf_offset_pan {26.2..} (1) +Of(Arm) "Mali: the varying to interpolate as the coordinate, by its offset in the varying buffer.";
}

named_enum! {
    /// The shape of a texture or an image.
    SamplerDim
    Dim1D = "1D": "A row of texels.";
    Dim2D = "2D": "A plane of texels.";
    Dim3D = "3D": "A volume of texels.";
    Cube: "Six square faces, addressed by a direction.";
    Rect: "A plane without mipmaps, addressed in texels instead of from 0 to 1.";
    Buf: "A buffer read as a row of formatted texels.";
    External: "A plane that comes from outside the API, such as a video frame.";
    Ms = "2D-MSAA": "A plane with several samples in each texel.";
    Subpass: "An input attachment, read at the fragment's own position.";
    SubpassMs = "Subpass-MSAA": "A multisampled input attachment.";
}

impl SamplerDim {
    /// How many components a texture instruction's coordinate has, not counting an array's layer.
    pub fn coordinate_components(self) -> u8 {
        match self {
            Self::Dim1D | Self::Buf => 1,
            Self::Dim2D
            | Self::Rect
            | Self::External
            | Self::Ms
            | Self::Subpass
            | Self::SubpassMs => 2,
            Self::Dim3D | Self::Cube => 3,
        }
    }
}
