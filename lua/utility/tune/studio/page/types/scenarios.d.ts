// What routes/scenarios.lua sends.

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

interface Status {
  scenarios: { path?: string; problem?: string; rows: ScenarioRow[]; fit?: Fit };
}

interface Answers {
  scenario_text: { text: string };
}
