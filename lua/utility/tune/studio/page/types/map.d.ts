// What routes/map.lua sends; decision_map.lua describes it.

interface Axis {
  input: string;
  values: InputChange["value"][];
  raws: number[];
  names?: string[];
}

interface Region {
  action: string | false;
  chain?: string[];
  is_refused?: true;
}

interface DecisionMap {
  x: Axis;
  y?: Axis;
  /** From the bottom up: places among the regions, with spaces between. */
  rows: string[];
  regions: Region[];
  /** Along one input: each action's, with spaces between. */
  scores?: Record<string, string>;
}

/** A column and a row of a map. */
type Cell = [number, number];

interface Answers {
  map: DecisionMap;
}
