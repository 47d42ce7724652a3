// The shader's figures and code for the current target and another, side by side.

import type { Services } from '../follower';
import { pickOtherTarget } from '../pickers';
import { TextView } from './text-view';

export class ComparisonView {
  private readonly view: TextView<'compareTargets'>;

  constructor(private readonly services: Services) {
    this.view = new TextView(services, 'compareTargets', 'NIR target comparison', ({ text }) => text);
    // For a view that VS Code restores from the last window, before anything is picked.
    this.view.follower.other = {};
  }

  async show(): Promise<void> {
    const other = await pickOtherTarget(this.services.server);
    if (other) {
      this.view.follower.other = other;
      this.view.follower.refresh();
      await this.view.show();
    }
  }
}
