// The shader's figures and code for the current target and another, side by side.

import type { Services } from '../follower';
import { pickOtherTarget } from '../pickers';
import type { Comparison } from '../protocol';
import { describeShader } from '../text/listing';
import { TextView } from './text-view';

const KEY = 'otherTarget';

export class ComparisonView {
  private readonly view: TextView<'compareTargets'>;

  constructor(private readonly services: Services) {
    this.view = new TextView(services, 'compareTargets', 'NIR target comparison', layOut);
    this.view.follower.other = services.context.workspaceState.get(KEY, {});
  }

  async show(): Promise<void> {
    const other = await pickOtherTarget(this.services.server);
    if (other) {
      await this.services.context.workspaceState.update(KEY, other);
      this.view.follower.other = other;
      this.view.follower.refresh();
      await this.view.show();
      this.view.scrollToTop();
    }
  }
}

function layOut(comparison: Comparison, file: string): string {
  return `; ${describeShader(comparison, file)}: ${comparison.names.join(' and ')}\n${comparison.text}`;
}
