// What routes/suggestions.lua takes and sends.

/** The input is named as on the command line: "health", "wave.rested" or "attack.2.distance". */
interface InputChange {
  input: string;
  value: number | string | boolean;
}

interface Answers {
  follow_suggestion: { situation?: Given };
}
