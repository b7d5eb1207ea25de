// What routes/editing.lua sends.

interface Change {
  path: string;
  /** If it is not the path. */
  key?: string;
  from?: number;
  to: number;
  /** Why it is not applied. */
  lost: false | "waiting" | "aside" | "gone";
  /** If it is not applied, whether it once was. */
  had_place?: true;
  /** Its brain or advert, in a project. */
  member?: string;
}

interface Status {
  revision: number;
  can_undo: boolean;
  can_redo: boolean;
  tuning: {
    path?: string;
    /** Keys of changes. */
    unsaved: string[];
    /** Paths whose lines now set another number than they were written for. */
    misread: string[];
    /** Why a game would not take the file. */
    refusal?: string;
    conflict?: { problem?: string; paths: string[] };
  };
  draft: { problem?: string; restored?: boolean; others: string[] };
}

interface Answers {
  tuning_text: { text: string };
}
