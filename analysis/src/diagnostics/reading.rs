//! What reading the text found.

use super::code::rules;

rules! {
    NO_NIR = "no-nir", Error, "The file has no NIR",
    "
    Mesa prints NIR to standard error when a driver's debug variable asks for it.
    ",
    wrong: "ATTENTION: default value of option vblank_mode overridden by environment.",
    mended: "32 %1 = fneg %0";
}
