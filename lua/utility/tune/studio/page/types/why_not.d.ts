// What routes/why_not.lua sends.

interface Remedy {
  input?: string;
  path?: string;
  from: number;
  to: number;
  /** What `to` and `from` stand for, if they are not numbers to the game. */
  value?: string | boolean;
  was?: string;
  /** Values that must be held as they are, since they would be assumed anew. */
  with?: Record<string, number>;
}

interface WhyNot {
  action: string;
  wins: boolean;
  /** At a moment: what its situation lacks, and whether the action wins in that alone. */
  left_out?: string[];
  wins_without?: true;
  status: string;
  vetoes: string[];
  changes: Remedy[];
  joint_changes: Remedy[];
  weight?: Remedy;
  rank?: Remedy;
  cost?: Remedy;
  within?: Remedy;
  nearest?: Remedy;
  cutoff?: Remedy;
  is_means?: true;
  winner?: { action: string };
  plan_lines: string[];
  obstacle_lines: string[];
}

interface Answers {
  why_not: WhyNot;
}
