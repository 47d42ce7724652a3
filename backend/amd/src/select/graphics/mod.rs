//! What only graphics needs: textures, images, interpolation, and the data that passes between
//! stages.

mod export;
mod image;
mod interface;
mod interpolate;
mod mimg;
mod streamout;
mod texture;

pub(super) use export::Outputs;
