// What routes/scenarios.lua sends.

interface Assumed {
  assumptions?: string[];
  /** The ranges taken for numbers that have none. */
  assumed?: Record<string, [number, number]>;
}

interface Claim {
  expect: string[];
  avoid: string[];
  /** As Lua, unless it is not plain data. */
  given?: string;
}

type Verdict = "pending" | "proved" | "refuted" | "undecided" | "unusable";

interface ScenarioRow extends Assumed {
  id: string;
  name: string;
  brain?: string;
  status: Verdict;
  claim: Claim;
  reason?: string;
  overridden?: string[];
  counterexample?: Given;
  chosen?: string | false;
  purpose?: string;
  /** It has adverts on offer that the project lacks. */
  has_other_adverts?: boolean;
}

interface Fit {
  status: "running" | "cancelled" | "failed" | "fitted" | "unchanged" | "conflict" | "undecided";
  reason?: string;
  note?: string;
  /** How far a pass over a trace has come. */
  decisions?: number;
  /** The names of the scenarios that cannot be used. */
  left_out: string[];
  /** For each trace that cannot be used, why. */
  unkept: string[];
  conflicts?: string[];
  changes?: { path: string; from: number; to: number }[];
  harsh?: { path: string; kind: string }[];
  flips?: { lines: string[] } & Record<"asked" | "other", { changes: Flip[]; more: number }>;
}

/** Where a value is in a scenario. */
type ScenarioPath = (string | number)[];

/** With neither `value` nor `from`, it removes what is there. */
interface ScenarioChange {
  path: ScenarioPath;
  value?: unknown;
  from?: ScenarioPath;
}

interface RegionRow {
  name: string;
  path: ScenarioPath;
  is_given: boolean;
  /** It means nothing to the brain. */
  is_stray?: true;
  /** It is one action's share of the row before. */
  is_own?: true;
  is_overridden?: true;
  /** What would override it. */
  overriding?: ScenarioPath[];
  ends?: [number, number];
  choices?: { label: string; value: string | boolean; is_ticked: boolean }[];
  /** What will be proved; there is none while the scenario is wrong. */
  covers?: string;
}

interface RegionTarget {
  name?: string;
  is_current: boolean;
  path: ScenarioPath;
  rows: RegionRow[];
}

interface RegionList {
  action: string;
  /** All that have these targets. */
  actions: string[];
  path: ScenarioPath;
  is_stray?: boolean;
  /** There are none if they are left free. */
  targets?: RegionTarget[];
}

interface RegionForm {
  rows: RegionRow[];
  lists: RegionList[];
  current?: { name?: string; overriding: ScenarioPath[] };
  actions: string[];
  groups: string[];
  targeted: string[];
  offered?: string[];
}

interface ScenarioForm {
  problem?: string;
  name?: string;
  brain?: string;
  brains: string[];
  claim: Claim;
  form?: RegionForm;
  assumed?: Assumed;
}

interface Status {
  scenarios: {
    path?: string;
    problem?: string;
    version: number;
    total: number;
    counts: Record<Verdict, number>;
    undo?: string;
    redo?: string;
    /** How many a fit would keep. */
    traces: number;
    fit?: Fit;
  };
}

interface Answers {
  scenario_text: { text: string };
  scenario_rows: { rows: ScenarioRow[]; more: number; has_brains: boolean };
  scenario_form: ScenarioForm;
}
