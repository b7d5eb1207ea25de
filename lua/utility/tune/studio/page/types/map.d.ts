// What routes/map.lua sends.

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

interface Answers {
  map: DecisionMap;
}
