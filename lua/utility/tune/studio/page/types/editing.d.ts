// What routes/editing.lua sends.

interface Change {
  path: string;
  from?: number;
  to: number;
  lost: boolean;
}

interface Status {
  revision: number;
  can_undo: boolean;
  can_redo: boolean;
  tuning: { path?: string; unsaved: string[]; conflict?: { problem?: string; paths: string[] } };
}

interface Answers {
  tuning_text: { text: string };
}
