// Tells a Mesa dump from other text.

/** Drivers print some chatter before the first shader. */
export const LINES_SEARCHED = 200;

const DUMP_LINE =
  /shader: MESA_SHADER_[A-Z_]+\s*$|\bblock b(?:lock_)?0:|^NIR validation failed |^NIR \(.{0,40}\) for .{0,40} shader:/m;

export function looksLikeDump(start: string): boolean {
  return DUMP_LINE.test(start);
}
