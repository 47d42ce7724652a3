// Tells text with NIR in it from other text.

/** Drivers print other things before the first shader, such as the IR that it is made from. */
export const CHARACTERS_SEARCHED = 4 << 20;

const SIGNS = [
  /shader: MESA_SHADER_[A-Z_]+\s*$/,
  /\bblock b(?:lock_)?0:/,
  /\bimpl main \{/,
  /^NIR validation failed /,
  /^NIR \(.{0,40}\) for .{0,40} shader:/,
  // Loose lines: a definition or a store, in today's spelling and in the one before 23.2.
  /\b(?:1|8|16|32|64)(?:x\d\d?)?[ \t\xa0]+%\d+ = [@(a-z]/,
  /\bvec\d\d? +\d\d? +(?:con |div )?ssa_\d+ = /,
  /(?:@|\bintrinsic )store_\w{1,40} \((?:%|ssa_)\d/,
];
const ANY_SIGN = new RegExp(SIGNS.map(({ source }) => source).join('|'), 'm');

export function hasNir(text: string): boolean {
  return ANY_SIGN.test(text);
}
