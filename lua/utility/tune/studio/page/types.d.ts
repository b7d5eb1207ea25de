// What lua/utility/tune/studio sends. Objects that are keyed by a designer's names have no prototype.

/// <reference types="uplot" />

interface Param {
  path: string;
  key: string;
  value?: number;
  min: number;
  max: number;
  step?: number;
  meaning?: string;
  is_slider: boolean;
  is_folded: boolean;
}

/** As lua/utility/plan/curves.lua describes it. */
interface HandleData {
  kind: "move" | "tilt" | "width" | "point";
  offset?: number;
  times?: number;
  inverse?: boolean;
  place?: number;
}

interface Curve {
  id: string;
  kind: string;
  invert?: boolean;
  /** Points of a polyline, in thousandths. */
  line: string;
  handles: HandleData[];
  input?: string;
  /** A number, or the name of the input that gives it. */
  lo: number | string;
  hi: number | string;
}

interface Term {
  name: string;
  aggregator?: string;
  curve?: Curve;
  numbers: Param[];
  terms: Term[];
}

/** A number that an input gives. */
interface Varying {
  key: string;
  input: string;
}

/** A group, or what an action has in common with one. Its numbers and terms are only its own. */
interface Card {
  name: string;
  /** Those that it is in, outermost first. */
  groups: string[];
  /** With what it needs and gives. */
  gates: string[];
  numbers: Param[];
  varying: Varying[];
  terms: Term[];
  /** How many of a candidate's terms come before these. */
  terms_before: number;
}

interface Action extends Card {
  aggregator: string;
  targeted: boolean;
  fallback?: boolean;
  means?: boolean;
  /** The options that it takes from its groups. */
  inherited: string[];
}

interface Input {
  name: string;
  kind: string;
  is_switch: boolean;
  is_whole?: true;
  per_target: boolean;
  actions: string[];
  /** Of a `since` that each of those actions has for itself: the names of theirs. */
  owned?: string[];
  /** The input that a fact reads, or the facts that read an input. Left out, they follow it. */
  tied: string[];
  /** `given` is `raw`, unless the tools would read that number as a key. */
  choices: { label: string; raw: number; given: number | string }[];
}

interface Outline {
  name?: string;
  inputs: Input[];
  groups: Card[];
  actions: Action[];
  numbers: Param[];
  varying: Varying[];
}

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

interface Change {
  path: string;
  from?: number;
  to: number;
  lost: boolean;
}

interface View {
  status: Status;
  changes: Change[];
  lines: Record<string, string>;
  scores?: Scores;
  problem?: string;
}

interface ScenarioRow {
  name: string;
  status: "pending" | "proved" | "refuted" | "undecided";
  given?: string;
  expect?: string[];
  avoid?: string[];
  reason?: string;
  assumptions?: string[];
  counterexample?: Given;
  chosen?: string | false;
}

interface Fit {
  status: string;
  reason?: string;
  conflicts?: string[];
  changes?: { path: string; from: number; to: number }[];
}

type AgentId = string | number;

interface Flip {
  from: string | false;
  from_purpose?: string;
  to_purpose?: string;
  to: string | false;
  count: number;
  t: number;
  agent: AgentId;
}

interface Status {
  shape: string;
  revision: number;
  can_undo: boolean;
  can_redo: boolean;
  brain: { path: string; problem?: string };
  tuning: { path?: string; unsaved: string[]; conflict?: { problem?: string; paths: string[] } };
  trace?: {
    path: string;
    problem?: string;
    recording: number;
    decisions: number;
    agents: number;
    read: number;
  };
  flips?: { decisions: number; changed: number; changes: Flip[]; read: number; problem?: string };
  scenarios: { path?: string; problem?: string; rows: ScenarioRow[]; fit?: Fit };
}

interface Remedy {
  input?: string;
  path?: string;
  from: number;
  to: number;
  value?: string | boolean;
  /** Values that must be held as they are, since they would be assumed anew. */
  with?: Record<string, number>;
}

interface WhyNot {
  /** Then there is nothing else: ask again. */
  pending?: true;
  action: string;
  wins: boolean;
  status: string;
  vetoes: string[];
  changes: Remedy[];
  joint_changes: Remedy[];
  weight?: Remedy;
  rank?: Remedy;
  cost?: Remedy;
  is_means?: true;
  winner?: { action: string };
  plan_lines: string[];
}

interface Axis {
  input: string;
  lo: number;
  hi: number;
  values: number[];
  is_boolean?: true;
}

interface Share {
  action: string | false;
  share: number;
  /** The same by first step. */
  steps?: Share[];
}

interface DecisionMap {
  actions: string[];
  x: Axis;
  y?: Axis;
  /** Over two inputs: for each row, places among the actions; 0 is none. */
  winners: string[];
  scores?: Record<string, number[]>;
  shares: Share[];
}

interface Series {
  action: string;
  scores: (number | null)[];
}

interface Timeline {
  first: number;
  last: number;
  from: number;
  to: number;
  times: number[];
  runs: { from: number; action: string | false }[];
  series: Series[];
}

interface Moment {
  t: number;
  action: string | false;
  situation: Given;
  notes: string[];
}

interface Answers {
  status: Status;
  outline: { shape: string; outline: Outline };
  view: View;
  why_not: WhyNot;
  map: DecisionMap;
  agents: { agents: { id: AgentId; name: string; action: string | false }[]; more: boolean };
  timeline: Timeline;
  moment: Moment;
  tuning_text: { text: string };
  scenario_text: { text: string };
}

/** A piece of the page that is kept, and told of new data. */
interface Part<T> {
  node: HTMLElement;
  update(item: T): void;
}
