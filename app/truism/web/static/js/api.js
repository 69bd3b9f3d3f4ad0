// Requests to the service. Paths are relative, so the page works under a proxy's prefix.

export class Failure extends Error {
  constructor(cause, { field, transient }) {
    super(cause);
    Object.assign(this, { field, transient });
  }
}

/** A list repeats its parameter, and an empty value is left out. */
export function get(path, parameters = {}) {
  const url = new URL(path, document.baseURI);
  for (const [name, values] of Object.entries(parameters)) {
    for (const value of [values].flat()) if (value !== "") url.searchParams.append(name, value);
  }
  return { url: url.href };
}

export const post = (path, body) => ({ ...get(path), body: JSON.stringify(body) });

export async function send({ url, body }, signal) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body };
  const response = await fetch(url, { ...options, signal }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  signal.throwIfAborted();
  if (!response) throw new Failure("The service cannot be reached.", { transient: true });
  if (response.ok && reply) return reply;
  const { field, cause } = reply?.error ?? {
    cause: `The reply, of status ${response.status}, cannot be read.`,
  };
  throw new Failure(cause, { field, transient: response.status !== 422 });
}

export function curl({ url, body }) {
  const data = body ? ` -H 'Content-Type: application/json' -d ${quote(body)}` : "";
  return `curl ${quote(url)}${data}`;
}

const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
