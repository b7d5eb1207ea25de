// What routes/why_not.lua sends.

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

interface Answers {
  why_not: WhyNot;
}
