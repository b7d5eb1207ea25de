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

/** An action and its target: the name of that, or its place in a situation's list. */
interface Step {
  action: string;
  target?: string | number;
}

/** How a candidate fared. Without a score, it could not be scored. */
interface Outcome {
  score?: number;
  status: string;
}

interface Candidate extends Step, Outcome {
  key: string;
  /** Its target's place in the situation's list. */
  index?: number;
  chance?: number;
  momentum?: number;
  /** Its steps, and then itself. */
  plan?: Step[];
  cost?: number;
  /** The facts that no steps reach, in words. */
  missing?: string[];
  terms?: TermScore[];
  goals?: { name: string; now: number; predicted?: number }[];
  /** The rest are of a moment. */
  was?: Outcome;
  differs?: true;
  has_no_card?: true;
}

interface Choice extends Partial<Step> {
  score?: number;
  /** In a brain that plans, the chosen candidate's action; `action` is its first step. */
  purpose?: string;
  plan?: Step[];
}

/** What the game chose at a moment. */
interface Recorded extends Choice {
  cost?: number;
  /** The winner's. */
  key?: string;
  carries_on?: true;
  selector?: string;
  /** Whether the report has another choice. */
  changed?: boolean;
  /** Whether it has that, or any other score. */
  differs?: boolean;
  notes: string[];
}

interface Scores {
  /** It has each action's best candidate, and leaves out the worst of many targets. */
  report: Choice & {
    selector?: string;
    candidates: Candidate[];
    omitted: number;
    is_drawn?: boolean;
  };
  recorded?: Recorded;
  values: Record<string, number>;
  /** The inputs whose `values` are not a moment's own. */
  unrecorded: string[];
  ranges: Record<string, [number, number]>;
  words: string;
}

interface View {
  status: Status;
  brain?: string;
  /** The one that was asked for, unless its run is over. */
  moment?: Moment;
  changes: Change[];
  lines: Record<string, string>;
  scores?: Scores;
  problem?: string;
}

interface Moment {
  line: Line;
  agent: AgentId;
  brain?: string;
  /** Whether the project has its brain. */
  is_known: boolean;
  is_forced: boolean;
  /** What the agent was doing, which its situation has only if that had a candidate. */
  current?: string;
  t: number;
  action: string | false;
  situation: Given;
  /** What that situation cannot hold. */
  left_out: string[];
}

/** A candidate where its target stood. */
interface Placed extends Step, Outcome {
  key: string;
  /** The same for the candidates of one target. */
  place: number;
  at: number[];
  is_point?: true;
  was?: Outcome;
  terms: TermScore[];
}

interface Above {
  agent?: number[];
  axes: string[];
  placed: Placed[];
  /** Candidates whose targets have no recorded position. */
  unplaced: number;
  omitted: number;
  /** If there is more, ask again with this. */
  done?: number;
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
  above: Above;
}
