// One run of the server: its process, and the client that talks to it.

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { CloseAction, ErrorAction, LanguageClient, type LanguageClientOptions } from 'vscode-languageclient/node';

const START_SECONDS = 15;
/** How long a process gets to end by itself, with a status of its own. */
const GRACE_MS = 2000;
const HAS_PROCESS_GROUPS = process.platform !== 'win32';

/** The library would show a notification for each symptom of one failure. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  /** The library also calls this on a client that never ran, which it then rejects. */
  override stop(timeout?: number): Promise<void> {
    return super.stop(timeout).catch(() => undefined);
  }
}

export class Connection {
  readonly client: LanguageClient;
  /** How the process ended, in words that follow its path. */
  readonly ended: Promise<string>;
  private readonly child: ChildProcessWithoutNullStreams;
  private whyKilled: string | undefined;
  private hasEnded = false;

  constructor(name: string, program: string, options: LanguageClientOptions) {
    // In a group of its own, so that whatever a wrapper script starts can be ended with it.
    const child = (this.child = spawn(program, { detached: HAS_PROCESS_GROUPS }));
    this.ended = new Promise((resolve) => {
      child.on('error', ({ message }) => {
        resolve(`cannot be started (${message})`);
      });
      child.on('exit', (status, signal) => {
        resolve(this.whyKilled ?? (status === null ? `was ended by ${signal ?? ''}` : `exited with status ${status}`));
        this.kill();
        this.hasEnded = true;
      });
    });
    this.client = new QuietClient(name, name, () => Promise.resolve(child), {
      ...options,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => {
          this.killAfter(GRACE_MS, 'closed its output');
          return { action: CloseAction.DoNotRestart };
        },
      },
    });
  }

  /** Gives the reason if the server does not start, by when its process is gone. */
  async start(): Promise<string | undefined> {
    const timer = this.killAfter(START_SECONDS * 1000, `did not answer within ${START_SECONDS} seconds`);
    await Promise.race([this.client.start().catch(() => undefined), this.ended]);
    clearTimeout(timer);
    if (this.client.isRunning()) {
      return undefined;
    }
    this.killAfter(GRACE_MS, 'is not a language server');
    return this.ended;
  }

  async stop(): Promise<void> {
    await this.client.dispose(GRACE_MS);
    this.kill();
  }

  private killAfter(milliseconds: number, reason: string): NodeJS.Timeout {
    return setTimeout(() => {
      this.whyKilled ??= reason;
      this.kill();
    }, milliseconds);
  }

  private kill(): void {
    const { pid } = this.child;
    try {
      if (pid !== undefined && !this.hasEnded) {
        process.kill(HAS_PROCESS_GROUPS ? -pid : pid, 'SIGKILL');
      }
    } catch {
      // Nothing was left.
    }
  }
}
