// These types mirror `oword::report` and `oword::check`. A test holds them against real results.

/** Every pass with its knobs, in the default order. */
export function passes(): PassInfo[];

/** A module's text, with each function's results kept from one call to the next. */
export class Session {
  constructor(text: string);
  /** Replaces the text between two offsets, counted as JavaScript's strings count. */
  splice(from: number, to: number, insert: string): void;
  /** The whole module after the pipeline. Throws if the text has an error. */
  output(request?: Request): string;
  /** The changes to the whole module, as a unified diff. */
  patch(request?: Request): string;
  /** Every function with what became of it, and every error and note. */
  overview(request?: Request): Overview;
  /** What each pass did to one function, and why. Errors in the text are in the result. */
  report(request?: Request): Report;
  /** Runs one function before and after the passes, on inputs made to find bugs. */
  check(request?: Request): Comparison;
  /** The same, with an "after" of your own. */
  checkAgainst(after: string, request?: Request): Comparison;
  /** Runs one function before and after the passes. Arguments that are empty or left out are chosen for you. */
  run(args: string[], request?: Request): { before: Run; after: Run };
  /** Gives the session's memory back now, without waiting for the garbage collector. */
  free(): void;
}

export interface Request {
  /** As for `--passes`: `"xe-gather-coalesce<threshold=2>,dce"`. Without it, the default pipeline. */
  passes?: string;
  /** The function to look at, without its `@`. Without it, one is chosen. */
  function?: string;
  /** An offset in the text. The function around it is looked at, whatever `function` says. */
  caret?: number;
  /** The index of the one pass whose changes to show or check. Without it, the whole pipeline's. */
  stage?: number;
  /** Which snapshot of a `-print-after-all` log to read. Without it, the last. */
  dump?: number;
  hideDebug?: boolean;
  /** Print every function from the IR, changed or not. */
  reprint?: boolean;
  /** The work-group size for running and checking a kernel. */
  groupSize?: [number, number, number];
}

export interface PassInfo {
  name: string;
  help: string;
  onByDefault: boolean;
  knobs: { name: string; help: string; default: string; choices: string[]; range: [number, number] | null }[];
}

/** `from` and `to` are offsets in the text. Lines and columns count from 1. */
export interface Place {
  from: number;
  to: number;
  line: number;
  column: number;
}

export interface Diagnostic {
  severity: "error" | "note";
  message: string;
  place: Place;
  related: [Place, string][];
}

export interface Overview {
  functions: { name: string; place: Place; status: "waiting" | "unchanged" | "changed" | "broken" }[];
  diagnostics: Diagnostic[];
}

/** An instruction's id, which stays the same through all passes. */
export type Inst = number;

export interface Report {
  /** Errors and notes outside function bodies and in this function. */
  diagnostics: Diagnostic[];
  /** The titles of a log's snapshots, and the index of the one that was read. */
  dumps: string[];
  dump: number;
  function: FunctionReport | null;
}

export interface FunctionReport {
  name: string;
  place: Place;
  params: string[];
  hasDebugInfo: boolean;
  isKernel: boolean;
  stages: Stage[];
  diff: Row[];
  /** By instruction id: where it was typed, or which typed instructions a pass made it for. */
  origins: ({ typed: Place } | { made: Inst[] })[];
}

export interface Stage {
  pass: string;
  changed: boolean;
  summary: string;
  remarks: Remark[];
  /** What the page draws, keyed by the kind of picture. Its shape may change in any release. */
  pictures: Record<string, unknown>[];
}

export interface Remark {
  kind: "applied" | "declined" | "note" | "warning" | "defect";
  inst: Inst | null;
  related: Inst[];
  text: string;
  code: string | null;
  /** A change of settings that would get further. */
  offer: { "switch-on": { pass: string } } | { "set-knob": { knob: string; value: string } } | null;
}

/** One line of a diff. */
export interface Row {
  change: "same" | "removed" | "added";
  text: string;
  inst: Inst | null;
  /** Whether this is the new form of the row above. */
  replaces: boolean;
  /** The changed parts of `text`, as ranges of UTF-8 bytes. */
  words: [number, number][];
}

export interface Comparison {
  verdict:
    | "unchanged"
    | { agreed: { inputs: number } }
    | { differs: Counterexample }
    | { couldNotTell: { reason: string } };
  /** Changed instructions that no input reached. */
  unreached: Inst[];
  /** With `agreed`: the inputs that did not count, because a kernel had a race or a divergent barrier on them. */
  caveat: string | null;
  cost: { input: string; before: Traffic; after: Traffic } | null;
}

export interface Binding {
  name: string;
  value: string;
}

export interface Input {
  arguments: Binding[];
  memory: Binding[];
  /** What else the input fixes, such as what an unknown function returns. */
  surroundings: string[];
}

export interface Counterexample extends Input {
  before: string;
  after: string;
  /** The arguments on which `run` shows the difference, if arguments are enough for that. */
  replay: string[] | null;
  culprit: Culprit | null;
}

export interface Culprit {
  function: string;
  inst: Inst;
  text: string;
  overrun: { objectSize: number; offset: number; size: number } | null;
}

export interface Run extends Input {
  /** `"returns 6.0"`, or the fault. */
  outcome: string;
  culprit: Culprit | null;
  written: Binding[];
  output: string;
  steps: number;
  traffic: Traffic;
}

export interface Traffic {
  loads: number;
  stores: number;
  bytesLoaded: number;
  bytesStored: number;
}
