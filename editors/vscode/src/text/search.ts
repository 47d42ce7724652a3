// Finds a chip by what people call it.

/** They are in a card's name, and tell no chip from another. */
const IDLE_WORDS = /\b(?:amd|radeon)\b|(?<=\d)\s*(?:xtx?|gre)\s*$/gi;

const squeezed = (text: string): string => text.toLowerCase().replaceAll(' ', '');

export function isFoundBy(typed: string, names: string): boolean {
  return squeezed(names).includes(squeezed(typed.replace(IDLE_WORDS, '')));
}
