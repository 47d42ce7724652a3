// The steps for recognising NIR.

import type { Steps } from './workbench';

const NIR = /^\s*NIR\s*$/;

export const OPENING_STEPS: Steps = {
  async 'opening: recognises a log, however much comes before its first shader'(code) {
    for (const file of ['driver.log', 'late.txt']) {
      await code.open('notes.ini');
      await code.status(/^\s*Ini\s*$/).waitFor();
      await code.open(file);
      await code.status(NIR).waitFor();
    }
  },

  async 'opening: recognises and checks a paste of loose lines'(code) {
    await code.newFile();
    await code.page.keyboard.insertText(
      'As in:\n\n> 32x2 %5 = @load_barycentric_pixel (interp_mode=1)\n> 32 %6 = fadd %5.x, %5.z\n',
    );
    await code.status(NIR).waitFor();
    await code.editor('Untitled-1').locator('.squiggly-error').first().waitFor({ state: 'attached' });
    await code.run('View: Revert and Close Editor');
  },

  async 'opening: remembers what the user has said of a file'(code) {
    await code.open('notes.ini');
    await code.run('NIR: Treat This File as NIR');
    await code.status(NIR).waitFor();
    await code.open('late.txt');
    await code.status(NIR).click();
    await code.pick('Select Language Mode', 'Plain Text');
    await code.status('Plain Text').waitFor();
    await code.closeAll();
    await code.reload();
    await code.open('late.txt');
    await code.open('notes.ini');
    await code.status(NIR).waitFor();
    await code.open('late.txt');
    await code.status('Plain Text').waitFor();
    await code.closeAll();
  },
};
