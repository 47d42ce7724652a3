// The server's own requests, as docs/protocol.md describes them.

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface TargetChoice {
  target?: string;
  wave?: number;
}

export interface ShaderParams extends TargetChoice {
  textDocument: { uri: string };
  position?: Position;
  code?: 'ours' | 'driver' | 'preferred';
}

export interface Target {
  name: string;
  waveSizes: number[];
  aliases: string[];
  family: string;
  products: string | null;
}

export interface Targets {
  default: string;
  targets: Target[];
}

interface Chosen {
  version: number;
  target: string;
  wave: number;
  targetSource: string;
  waveSource: string;
  targetConflict: string | null;
  summary: string;
}

export interface InEffect extends Chosen {
  dump: number;
  waveSizes: number[];
}

export interface Compiled extends Chosen {
  shader: { range: Range; stage: string };
  code: 'ours' | 'driver';
}

export interface Instruction {
  label: string | null;
  text: string;
  bytes: string;
  lines: number[];
  /** Only the driver's instructions have these. */
  trace?: 'computes' | 'probably' | 'serves' | 'shader' | 'untraced' | 'other-stage';
  liveVgprs?: number;
  liveSgprs?: number;
}

export interface MachineCode extends Compiled {
  instructions: Instruction[];
  unsupported: { line: number | null; reason: string }[];
}

export interface LinePressure {
  line: number;
  vgprs: number;
  sgprs: number;
  spills: boolean;
}

export interface LiveValue {
  name: string;
  range: Range;
  register: string | null;
  vgprs: number;
  sgprs: number;
  length: number;
}

export interface OccupancyStep {
  waves: number;
  maxVgprs: number;
}

export interface Location {
  uri: string;
  range: Range;
}

export interface SourcePeak {
  summary: string;
  warnings: string[];
  shares: { name: string; vgprs: number; sgprs: number; location: Location | null; text: string | null }[];
}

export interface Pressure extends Compiled {
  /** These tell what `vgprs` and `sgprs` count: R600's GPRs alone, or without a target, components. */
  figures: { gprs?: number; divergentComponents?: number };
  occupancy: { explanation: string } | null;
  lines: LinePressure[];
  peak: { line: number; vgprs: number; sgprs: number; live: LiveValue[] } | null;
  sourcePeak: SourcePeak | null;
  occupancySteps: OccupancyStep[];
  nextWave: { waves: number; vgprsToFree: number } | null;
}

export interface Block {
  name: string;
  range: Range;
  instructions: number;
  loopDepth: number;
  divergentBranch: boolean;
}

export interface Edge {
  from: number;
  to: number;
  kind: 'next' | 'then' | 'else' | 'back' | 'exit';
  divergent: boolean;
}

export interface ControlFlow {
  version: number;
  function: string;
  blocks: Block[];
  edges: Edge[];
}

export interface Comparison extends Compiled {
  names: [string, string];
  text: string;
}

export interface Pass {
  dump: number;
  name: string;
  range: Range;
  summary: string;
  instructionChange: number | null;
  previous: number | null;
  error: { range: Range; message: string } | null;
  verdict: { name: 'same' | 'differs' | 'unknown'; reason: string } | null;
}

export interface Shader {
  title: string;
  summary: string;
  firstInvalid: number | null;
  verdicts: string | null;
}

export interface Timeline extends Shader {
  passes: Pass[];
}

export interface LogState {
  uri: string;
  state: 'reading' | 'complete' | 'stopped' | 'failed';
  percent: number;
  generation: number;
  message: string;
}

export interface LogShader extends Shader {
  dump: number;
  uri: string;
  passCount: number;
}

export interface Log extends LogState {
  shaders: LogShader[];
}

/** The results of the requests about a log on disk. */
export interface LogResults {
  openLog: LogState;
  stopLog: LogState | null;
  closeLog: null;
  logShaders: Log | null;
  logPasses: { passes: (Pass & { uri: string })[] } | null;
  dump: { text: string; log: string; dump: number; shader: number };
}

export type WhichPass = 'previous' | 'next' | 'invalid' | 'introduced' | 'removed';

export interface Note {
  line: number;
  text: string;
  marked: boolean;
  details: string[];
}

export interface Version {
  title: string;
  text: string;
  notes: Note[];
}

export interface Diff {
  before: Version;
  after: Version;
}

/** The results of the requests about one shader, by the name that follows `nir-analyzer/`. */
export interface ShaderResults {
  target: InEffect;
  machineCode: MachineCode;
  pressure: Pressure;
  controlFlow: ControlFlow;
  compareTargets: Comparison;
}

export type ShaderMethod = keyof ShaderResults;

/** The same for all requests about a document. */
export interface Results extends ShaderResults {
  passes: { timelines: Timeline[] };
  findPass: { uri: string; dump: number; range: Range; message: string };
  diff: Diff;
  verify: { version: number; message: string; found: { uri: string; position: Position } | null };
  values: { version: number; message: string; notes: Note[] };
}

/** What single requests take besides. */
export interface MoreParams {
  other?: TargetChoice;
  which?: WhichPass;
  against?: ShaderParams;
  choice?: string;
  workDoneToken?: string;
}
