// What routes/game.lua sends.

type AgentId = string | number;

/** Whether the project has a recorded brain, only another of its name, or neither. */
type Relation = "own" | "variant" | "unknown";

interface AgentKey {
  trace: number;
  id: AgentId;
}

interface Activity {
  action: string | false;
  purpose?: string;
  /** An absent agent has yet to make a decision. */
  state?: "paused" | "removed" | "absent";
}

interface Agent extends AgentKey, Activity {
  name: string;
  brain?: string;
  relation: Relation;
}

interface Flip {
  brain?: string;
  from: string | false;
  from_purpose?: string;
  to_purpose?: string;
  to: string | false;
  count: number;
  line: Line;
}

interface Series {
  /** False for the best of those that have no line of their own. */
  action: string | false;
  scores: (number | null)[];
}

interface Run extends Activity {
  from: number;
}

interface Timeline {
  first: number;
  last: number;
  from: number;
  to: number;
  times: number[];
  runs: Run[];
  is_thinned: boolean;
  series: Series[];
  others: string[];
}

interface Moment {
  is_off_timeline?: true;
}

interface Missing {
  is_missing: true;
}

/** Moments of one kind, to go through. */
interface Tour {
  title: string;
  action?: string;
  at?: Line;
  next(at: Line | undefined, back: boolean): Promise<Moment | Missing>;
}

interface BrainTime {
  name?: string;
  relation: Relation;
  time: number;
  actions: { action: string | false; is_purpose?: true; time: number; starts: number }[];
}

interface Unchosen {
  brain?: string;
  action: string;
  is_advert?: true;
  closest: { line: Line; score: number | string; best?: number }[];
}

interface Overview {
  brains: BrainTime[];
  switchers: (Agent & { switches: number })[];
  switches: number;
  unchosen: Unchosen[];
  is_inexact: boolean;
}

interface TraceFile {
  path: string;
  recording: number;
  offset: number;
  latest: number;
}

interface Traces {
  /** The game has gone on since Save, and recorded no new numbers. */
  ignores_save?: true;
  files: TraceFile[];
  problem?: string;
  decisions: number;
  agents: number;
  read: number;
}

interface Status {
  /** All that there is to a status, until the traces have a brain. */
  waiting?: { trace: Traces; tuning: string; problem?: string };
  trace?: Traces;
  flips?: {
    decisions: number;
    changed: number;
    skipped: number;
    incomplete: number;
    changes: Flip[];
    kinds: number;
    read: number;
    problem?: string;
  };
}

interface Answers {
  agents: { agents: Agent[]; found: number; living: number };
  timeline: Timeline | Missing;
  moment: Moment | Missing;
  next_moment: Moment | Missing;
  overview: Overview;
}
