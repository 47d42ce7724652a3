// The entry point: creates the parts and binds the commands to them.

import * as vscode from 'vscode';
import { Captures } from './capture';
import type { Services } from './follower';
import { Notes } from './notes';
import { passCommands } from './passes/commands';
import { selectTarget, selectWave } from './pickers';
import type { ShaderParams } from './protocol';
import { Recognition, treatAsNir } from './recognition';
import { SECTION, Server } from './server';
import { offerHelp, reportFailures } from './server-failure';
import { paramsAt, Source } from './source';
import { showStatus } from './status-bar';
import { messageOf, withoutLinks } from './text/plain';
import { valueCommands } from './values';
import { ComparisonView } from './views/comparison';
import { MachineCodeView } from './views/machine-code';
import { Panel } from './views/panel';

type Command = (argument?: ShaderParams | vscode.Uri) => void | Promise<void>;

let runningServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (runningServer = new Server(context));
  reportFailures(context, server);
  const services = { context, server, source: new Source(context) };
  const machineCode = new MachineCodeView(services);
  const comparison = new ComparisonView(services);
  const pressure = new Panel(services, 'pressure', 'Register pressure', 'pressure');
  const controlFlow = new Panel(services, 'controlFlow', 'Control flow', 'graph');
  const captures = new Captures(services);
  const notes = new Notes(context);

  register(context, {
    showMachineCode: (argument) => machineCode.show(argument),
    switchCode: () => machineCode.switchCode(),
    showPressure: pressure.show.bind(pressure),
    showControlFlow: controlFlow.show.bind(controlFlow),
    compareTargets: () => comparison.show(),
    jumpToPeak: () => jumpToPeak(services),
    selectTarget: () => selectTarget(services),
    selectWave: () => selectWave(services),
    ...passCommands(services, notes),
    ...valueCommands(services, notes),
    capture: () => captures.start(),
    openCapturedLog: () => captures.openLog(),
    treatAsNir,
    explainFailure: () => offerHelp(server),
    restartServer: () => {
      server.restart();
    },
  });
  showStatus(services);
  // Any window activates the extension, since any file can be NIR; only NIR or a capture starts the server.
  new Recognition(context, server.start.bind(server));
}

export async function deactivate(): Promise<void> {
  await runningServer?.stop();
}

function register(context: vscode.ExtensionContext, commands: Record<string, Command>): void {
  for (const [name, command] of Object.entries(commands)) {
    const run: Command = async (argument) => {
      try {
        await command(argument);
      } catch (error) {
        void vscode.window.showWarningMessage(withoutLinks(messageOf(error)));
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(`${SECTION}.${name}`, run));
  }
}

async function jumpToPeak({ server, source }: Services): Promise<void> {
  const place = source.require();
  const { peak } = await server.request('pressure', paramsAt(place));
  if (!peak) {
    throw new Error('This shader stores nothing, so it has no peak.');
  }
  await source.jumpTo(peak.line, place.document);
}
