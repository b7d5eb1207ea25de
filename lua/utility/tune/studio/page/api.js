// Calls to the studio's server.

export class Unreachable extends Error {}

/** JSON has no infinity; the server takes the largest numbers for it.
 * @param {string} _ @param {unknown} value */
export const finite = (_, value) =>
  value === Infinity || value === -Infinity ? Math.sign(value) * 1e308 : value;

/** Without a prototype, an input called "constructor" is as good as any.
 * @param {string} _ @param {unknown} value */
export const bare = (_, value) =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.setPrototypeOf(value, null)
    : value;

/**
 * @template {string} Route
 * @param {Route} route
 * @param {object} [body]
 * @returns {Promise<Route extends keyof Answers ? Answers[Route] : View>}
 */
export async function call(route, body = {}) {
  let response, text;
  try {
    const headers = { "Content-Type": "application/json" };
    response = await fetch(`api/${route}`, {
      method: "POST",
      headers,
      body: JSON.stringify(body, finite),
    });
    text = await response.text();
  } catch {
    throw new Unreachable("The studio is not running.");
  }
  const answer = JSON.parse(text, bare);
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/**
 * Makes a task run once at a time. Calls that come meanwhile make it run once more.
 * @param {() => Promise<void>} task
 */
export function latestOnly(task) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}
