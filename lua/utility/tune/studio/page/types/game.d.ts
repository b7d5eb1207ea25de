// What routes/game.lua sends.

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

interface Status {
  trace?: {
    path: string;
    problem?: string;
    recording: number;
    decisions: number;
    agents: number;
    read: number;
  };
  flips?: { decisions: number; changed: number; changes: Flip[]; read: number; problem?: string };
}

interface Answers {
  agents: { agents: { id: AgentId; name: string; action: string | false }[]; more: boolean };
  timeline: Timeline;
}
