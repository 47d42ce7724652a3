// Works VS Code as a user does: with the keyboard, the mouse and what is on the screen.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, Locator, Page } from 'playwright-core';
import { PATIENCE_MS } from './launch';

/** Repeats an attempt until it succeeds. For actions that VS Code drops when it is not ready for them. */
export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await sleep(300);
    }
  }
}

/** The limit for one attempt. */
export const BRIEFLY = { timeout: 10_000 };

export type Steps = Record<string, (code: Workbench, workspace: string) => Promise<void>>;

export class Workbench {
  constructor(readonly page: Page) {}

  async open(file: string): Promise<Locator> {
    await this.openTab(file);
    const editor = this.editor(file);
    await editor.locator('.view-line').first().waitFor();
    return editor;
  }

  async openTab(file: string): Promise<void> {
    await this.quickOpen(file, file);
  }

  async newFile(): Promise<void> {
    await this.run('File: New Untitled Text File');
    await this.editor('Untitled-1')
      .locator('.view-lines')
      .click({ position: { x: 5, y: 200 }, force: true });
  }

  async closeAll(): Promise<void> {
    await this.run('View: Close All Editor Groups');
    await this.page.locator('.tab').first().waitFor({ state: 'detached' });
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent('load'), this.run('Developer: Reload Window')]);
    await this.page.locator('.statusbar-item').first().waitFor();
  }

  async openLineBelow(line: number): Promise<void> {
    await this.goTo(line);
    await this.page.keyboard.press('Control+Enter');
  }

  async run(command: string): Promise<void> {
    await this.quickOpen(`>${command}`, command);
  }

  /** Takes a code action from the menu that a command opens. */
  async act(command: string, title: RegExp): Promise<void> {
    const action = this.page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
    await eventually(async () => {
      await this.run(command);
      await action.waitFor(BRIEFLY);
    });
    // A layer keeps the mouse from the menu until it has moved.
    await action.hover({ force: true });
    await action.click();
  }

  async goTo(line: number, column = 1): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.status(`Ln ${line},`).waitFor();
  }

  /** Chooses from a list that is open or about to open. */
  async pick(prompt: string, label: string): Promise<void> {
    await this.page.getByPlaceholder(prompt).fill(label);
    await this.row(label).click();
  }

  /** Clicks a row of a tree, or a button in it, until that has its effect. VS Code drops clicks while it redraws. */
  async clickRow(row: Locator, effect: Locator, button?: RegExp): Promise<void> {
    await eventually(async () => {
      if ((await effect.count()) === 0) {
        await row.hover(BRIEFLY);
        await (button ? row.getByRole('button', { name: button }) : row).click(BRIEFLY);
      }
      await effect.first().waitFor(BRIEFLY);
    });
  }

  treeRow(name: RegExp): Locator {
    return this.page.getByRole('treeitem', { name }).first();
  }

  editor(name: string): Locator {
    return this.page.locator(`.monaco-editor[data-uri$="${encodeURI(name)}"]`);
  }

  /** The editor shows spaces as no-break spaces, which `\s` matches. */
  line(editor: Locator, text: RegExp): Locator {
    return editor.locator('.view-lines .view-line').filter({ hasText: text }).first();
  }

  /** The text of the lines that are highlighted as linked with the cursor. */
  linkedLines(editor: Locator): Promise<string[]> {
    return editor.evaluate((element) => {
      const marks = [...element.querySelectorAll('.view-overlays [class*="TextEditorDecorationType"]')];
      const tops = marks.map((mark) => mark.parentElement?.style.top);
      const lines = [...element.querySelectorAll<HTMLElement>('.view-line')];
      return lines.filter((line) => tops.includes(line.style.top)).map((line) => line.innerText.replace(/\s+/g, ' '));
    });
  }

  tab(title: string | RegExp): Locator {
    return this.page.locator('.tab').filter({ hasText: title }).first();
  }

  status(text: string | RegExp): Locator {
    return this.page.locator('.statusbar-item').filter({ hasText: text }).first();
  }

  notification(text: string): Locator {
    return this.page.locator('.notification-list-item').filter({ hasText: text }).first();
  }

  /** The web view that shows an element. */
  webview(selector: string): Promise<Frame> {
    return eventually(async () => {
      for (const frame of this.page.frames().slice(1)) {
        if (await frame.locator(selector).first().isVisible()) {
          return frame;
        }
      }
      throw new Error(`No web view shows ${selector}.`);
    });
  }

  private row(label: string): Locator {
    return this.page.locator('.quick-input-list .monaco-list-row').filter({ hasText: label }).first();
  }

  private async quickOpen(input: string, label: string): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('F1');
      await this.page.locator('.quick-input-box input').fill(input, BRIEFLY);
      await this.row(label).click(BRIEFLY);
    });
  }
}
