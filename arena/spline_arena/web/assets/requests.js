// Talking to the server, and telling the reader when that fails.

const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

// An engine's request may wait 10 s for its turn, and then take 30 s.
const LONGEST_REQUEST_MS = 45_000;
// For what the server answers at once unless it hangs.
const QUICK_REQUEST_MS = 8000;

// Its message is for the reader, and an engine's `report` may go with it. `status` is missing if there was no answer.
class ServerError extends Error {
  constructor(message, status, report) {
    super(message);
    Object.assign(this, { status, report });
  }
}

// A GET, or with `body` a POST.
async function ask(path, { body, signal, patience = LONGEST_REQUEST_MS } = {}) {
  const posting = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const unwanted = AbortSignal.any([AbortSignal.timeout(patience), signal].filter(Boolean));
  const response = await fetch(path, { ...posting, signal: unwanted }).catch(() => null);
  const answer = await response?.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  signal?.throwIfAborted();
  if (!response || (answer.error && unwanted.aborted)) throw new ServerError("The server does not answer.");
  if (answer.error) throw new ServerError(answer.error, response.status, answer.report);
  return answer;
}

// With no words, this closes the notice.
function showTrouble(words, report) {
  const close = html("button", { "aria-label": "Close this notice" }, svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: "M4 4l8 8M4 12l8-8" })));
  close.onclick = () => showTrouble(null);
  const more = report ? html("details", {}, html("summary", {}, "The whole report"), html("pre", {}, report)) : "";
  byId("trouble").replaceChildren(...(words ? [html("div", {}, html("span", {}, words), more), close] : []));
  byId("trouble").hidden = !words;
}

// Any other rejection is a bug, and belongs in the console.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof ServerError) showTrouble(event.reason.message);
  if (event.reason instanceof ServerError || event.reason?.name === "AbortError") event.preventDefault();
});
