// Keeps text that may come from the user's file from being read as anything else.

/** Notifications make a link of `[label](target)`, and such a link can run a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

/** For listings, where each row stands for one thing. */
export function oneLine(text: string): string {
  return text.replace(/[\r\n]+/g, ' ');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
