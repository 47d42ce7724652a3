// The rows of the tree of passes: logs, their shaders, and the passes that changed each.

import * as vscode from 'vscode';
import { nameOf } from '../files';
import type { Log, LogShader, Pass, Shader, ShaderParams, Timeline } from '../protocol';
import { SECTION, type Server } from '../server';

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

const VERDICT_ICONS = {
  same: new vscode.ThemeIcon('check'),
  differs: new vscode.ThemeIcon('bug', new vscode.ThemeColor('errorForeground')),
  unknown: new vscode.ThemeIcon('question', new vscode.ThemeColor('editorWarning.foreground')),
};
const LOG_ICONS = { reading: 'loading~spin', complete: 'database', stopped: 'debug-pause', failed: 'error' };

/** It is also the argument of the commands in its menu. */
export interface Item extends Omit<vscode.TreeItem, 'id'>, ShaderParams {
  id: string;
  parent?: Item;
  /** For a shader, its first. */
  dump?: number;
  children?: () => Item[] | Promise<Item[]>;
}

export function documentItem(uri: string, timelines: Timeline[]): Item {
  const log: Item = {
    id: `document ${uri}`,
    label: nameOf(uri),
    textDocument: { uri },
    iconPath: new vscode.ThemeIcon('file'),
    collapsibleState: Expanded,
    children: () => timelines.map((timeline, index) => timelineItem(log, timeline, index === 0)),
  };
  return log;
}

function timelineItem(log: Item, timeline: Timeline, isFirst: boolean): Item {
  const [{ passes }, { textDocument }] = [timeline, log];
  const isFaulty = timeline.firstInvalid !== null || passes.some(({ verdict }) => verdict?.name === 'differs');
  const shader: Item = {
    ...shaderItem(log, timeline, passes[0]?.dump ?? 0, isFaulty),
    textDocument,
    position: passes[0]?.range.start,
    collapsibleState: isFaulty || isFirst ? Expanded : Collapsed,
    children: () => passes.map((pass) => passItem(shader, pass, textDocument.uri)),
  };
  return shader;
}

/** Its passes are asked for as they are shown, since there can be a million. */
export function logItem(server: Server, { uri, state, percent, message, shaders }: Log): Item {
  const log: Item = {
    id: `disk ${uri}`,
    label: nameOf(uri),
    textDocument: { uri },
    description: state === 'reading' ? `${percent}% · ${message}` : message,
    tooltip: `${vscode.Uri.parse(uri).fsPath}\n${message}`,
    iconPath: new vscode.ThemeIcon(LOG_ICONS[state]),
    contextValue: `log-${state}`,
    collapsibleState: Expanded,
    children: () => shaders.map((shader) => logShaderItem(server, log, shader)),
  };
  return log;
}

function logShaderItem(server: Server, log: Item, found: LogShader): Item {
  const place = { textDocument: { uri: found.uri } };
  const common = { ...shaderItem(log, found, found.dump, found.firstInvalid !== null), ...place };
  if (found.passCount === 1) {
    return { ...common, contextValue: 'first', command: goTo(place) };
  }
  const shader: Item = {
    ...common,
    collapsibleState: Collapsed,
    children: async () => {
      const passes = (await server.requestLog('logPasses', log.textDocument.uri, found.dump))?.passes ?? [];
      return passes.map((pass) => passItem(shader, pass, pass.uri));
    },
  };
  return shader;
}

function shaderItem(parent: Item, shader: Shader, dump: number, isFaulty: boolean): Omit<Item, 'textDocument'> {
  return {
    parent,
    dump,
    id: `${parent.id} ${dump}`,
    label: shader.title,
    description: [shader.verdicts, shader.summary].filter(Boolean).join(' · '),
    iconPath: new vscode.ThemeIcon(isFaulty ? 'error' : 'symbol-module'),
    contextValue: 'shader',
  };
}

function passItem(parent: Item, pass: Pass, uri: string): Item {
  const place = { textDocument: { uri }, position: pass.range.start };
  const verdict = pass.verdict && `${pass.verdict.name}: ${pass.verdict.reason}`;
  return {
    ...place,
    parent,
    dump: pass.dump,
    id: `${parent.id} ${pass.dump}`,
    label: pass.name,
    description: [verdict, pass.summary].filter(Boolean).join(' · '),
    tooltip: verdict ?? pass.error?.message,
    iconPath: pass.verdict && !pass.error ? VERDICT_ICONS[pass.verdict.name] : new vscode.ThemeIcon(icon(pass)),
    contextValue: pass.previous === null ? 'first' : 'pass',
    command: goTo(place),
  };
}

function goTo(place: ShaderParams): vscode.Command {
  return { title: 'Go to Pass', command: `${SECTION}.goToPass`, arguments: [place] };
}

function icon({ error, instructionChange }: Pass): string {
  if (error) {
    return 'error';
  }
  if (!instructionChange) {
    return 'dash';
  }
  return instructionChange > 0 ? 'arrow-small-up' : 'arrow-small-down';
}
