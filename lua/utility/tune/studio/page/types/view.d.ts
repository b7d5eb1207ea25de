// What is looked at, and its scores. In all that the server sends, objects that are keyed by a
// designer's names have no prototype.

/// <reference types="uplot" />

/** Values by input, with an optional `name` and `current`. */
type Target = Record<string, number | string | boolean>;

interface Situation {
  values: Target;
  current?: string;
  targets: Record<string, Target[]>;
}

/** A situation as the tools spell it: `current` and `targets` are among the values. */
type Given = Record<string, unknown>;

interface TermScore {
  name: string;
  raw?: number;
  x?: number;
  score?: number;
  error?: string;
  terms?: TermScore[];
}

interface Candidate {
  action: string;
  target?: string | number;
  index?: number;
  score: number;
  status: string;
  chance?: number;
  momentum?: number;
  /** Its steps, or the facts that no steps reach, in words. */
  plan_lines?: string[];
  terms?: TermScore[];
  goals?: { name: string; now: number; predicted?: number }[];
}

interface Scores {
  report: {
    action?: string;
    target?: string | number;
    score?: number;
    /** In a brain that plans, the chosen candidate's action; `action` is its first step. */
    purpose?: string;
    selector: string;
    candidates: Candidate[];
  };
  values: Record<string, number>;
  ranges: Record<string, [number, number]>;
  words: string;
}

interface View {
  status: Status;
  brain?: string;
  changes: Change[];
  lines: Record<string, string>;
  scores?: Scores;
  problem?: string;
}

interface Moment {
  line: Line;
  agent: AgentId;
  brain?: string;
  t: number;
  action: string | false;
  situation: Given;
  notes: string[];
}

/** A piece of the page that is kept, and told of new data. */
interface Part<T> {
  node: HTMLElement;
  update(item: T): void;
}

/** Where a record is in a trace. */
interface Line {
  trace: number;
  recording: number;
  offset: number;
}

/** Each file here adds its part. */
interface Status {
  shape: string;
  brain: { path: string; problem?: string; notes: string[] };
}

/** By route. Each file here adds its own. */
interface Answers {
  status: Status;
  view: View;
}
