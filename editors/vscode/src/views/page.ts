// The HTML of a web view. It holds nothing of the user's: that arrives in messages, and is set as text.

import { randomUUID } from 'node:crypto';

export function page(styleSource: string, style: string, script: string): string {
  const nonce = randomUUID();
  const policy = `default-src 'none'; base-uri 'none'; style-src ${styleSource}; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${style}">
  </head>
  <body>
    <p id="problem" role="status">Working…</p>
    <main></main>
    <script nonce="${nonce}" src="${script}"></script>
  </body>
</html>`;
}
