// A brain as brain/outline.lua describes it.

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
  /** The same for actions that have one list of targets. */
  list?: number;
  include_self?: boolean;
  fallback?: boolean;
  means?: boolean;
  /** Its own name, if it is an advert. An action may have that too. */
  advert?: string;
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
  choices: { label: string; raw: number }[];
}

interface Outline {
  name?: string;
  members: { brains: { name: string; takes_adverts?: boolean }[]; adverts: string[] };
  inputs: Input[];
  groups: Card[];
  actions: Action[];
  numbers: Param[];
  varying: Varying[];
}

interface Answers {
  outline: { shape: string; outline: Outline };
}
