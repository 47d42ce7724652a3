//! Texture operations, the roles of their sources, and sampler dimensions.

use super::Versions;
use super::table::named_enum;
use super::version::versions;

macro_rules! dated_enum {
    (
        $(#[$meta:meta])* $enum:ident
        $($variant:ident $([$($alias:literal)*])? {$($versions:tt)*} $description:literal;)*
    ) => {
        named_enum! { $(#[$meta])* $enum $($variant $([$($alias)*])?: $description;)* }

        impl $enum {
            /// The releases that may have it, under any spelling.
            pub fn versions(self) -> Versions {
                static VERSIONS: &[Versions] = &[$(versions!($($versions)*)),*];
                VERSIONS[self as usize]
            }
        }
    };
}

dated_enum! {
    /// What a texture instruction does.
    TexOp
    tex {..} "Samples a texture at the level of detail that the coordinate's derivatives imply.";
    txb {..} "Samples a texture at the implied level of detail plus a bias.";
    txl {..} "Samples a texture at a given level of detail.";
    txd {..} "Samples a texture at the level of detail that given derivatives imply.";
    txf {..} "Reads one texel at integer coordinates, without filtering.";
    txf_ms {..} "Reads one sample of a multisampled texel.";
    txf_ms_fb {..} "Reads one sample of the multisampled framebuffer.";
    txf_ms_mcs_intel ["txf_ms_mcs"] {..} "Intel: reads the word that says how a texel's samples are compressed.";
    txs {..} "The size of a texture level, followed by the layer count for an array.";
    lod {..} "The level of detail that sampling would use, with and without clamping.";
    tg4 {..} "Gathers one channel from each of the four texels that bilinear filtering would blend.";
    query_levels {..} "The number of mipmap levels of a texture.";
    texture_samples {..} "The number of samples in each texel of a texture.";
    samples_identical {..} "True only if all samples of a texel are known to be equal.";
    tex_prefetch ["tex (pre-dispatchable)"] {..} "A `tex` that the hardware may issue before the shader starts.";
    fragment_fetch_amd ["fragment_fetch"] {..} "AMD: reads one stored colour of a compressed multisampled texel.";
    fragment_mask_fetch_amd ["fragment_mask_fetch"] {..} "AMD: reads the FMASK word that maps a texel's samples to its stored colours.";
    descriptor_amd {22.3..} "AMD: the image or buffer descriptor of a texture.";
    sampler_descriptor_amd {23.0..} "AMD: the descriptor of a sampler.";
    lod_bias ["lod_bias_agx"] {23.0..} "The level-of-detail bias set in a sampler.";
    has_custom_border_color_agx {24.0..} "Apple: whether a sampler has a custom border colour.";
    custom_border_color_agx {24.0..} "Apple: the custom border colour of a sampler.";
    hdr_dim_nv {23.3..} "NVIDIA: queries the dimensions in a texture's header.";
    tex_type_nv {23.3..} "NVIDIA: queries the type in a texture's header.";
}

dated_enum! {
    /// The role of a source of a texture instruction.
    TexSource
    coord {..} "The position in the texture, followed by the layer for an array.";
    projector {..} "What the coordinate and the comparator are divided by.";
    comparator {..} "The reference depth of a shadow comparison.";
    offset {..} "A whole number of texels added to the position.";
    bias {..} "What is added to the implied level of detail.";
    lod {..} "The level of detail.";
    min_lod {..} "The lowest level of detail that may be used.";
    ms_index {..} "Which sample of a multisampled texel to read.";
    ms_mcs_intel ["ms_mcs"] {..} "Intel: the compression word from `txf_ms_mcs_intel`.";
    ddx {..} "How fast the coordinate changes along the screen's x axis.";
    ddy {..} "How fast the coordinate changes along the screen's y axis.";
    texture_deref {..} "The texture, as a deref of its variable.";
    sampler_deref {..} "The sampler, as a deref of its variable.";
    texture_offset {..} "What is added to the instruction's texture index.";
    sampler_offset {..} "What is added to the instruction's sampler index.";
    texture_handle {..} "The texture, as a bindless handle or a descriptor.";
    sampler_handle {..} "The sampler, as a bindless handle or a descriptor.";
    plane {..} "Which plane of a multi-planar (YUV) texture to read.";
    backend1 {21.0..} "An operand whose meaning the driver chooses.";
    backend2 {21.0..} "A second operand whose meaning the driver chooses.";
    texture_deref_intrinsic {24.0..} "The texture, as an intrinsic that stands in for a deref.";
    sampler_deref_intrinsic {24.0..} "The sampler, as an intrinsic that stands in for a deref.";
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
            Self::Dim2D | Self::Rect | Self::External | Self::Ms | Self::Subpass | Self::SubpassMs => 2,
            Self::Dim3D | Self::Cube => 3,
        }
    }
}
