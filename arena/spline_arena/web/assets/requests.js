// Talking to the server, and telling the reader when that fails.

const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

// Its message is a sentence for the reader. `status` is missing if there was no answer.
class ServerError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

// A GET, or with `body` a POST.
async function ask(path, { body, signal } = {}) {
  const posting = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, { ...posting, signal }).catch((error) => {
    throw signal?.aborted ? error : new ServerError("The server does not answer.");
  });
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  signal?.throwIfAborted();
  if (answer.error) throw new ServerError(answer.error, response.status);
  return answer;
}

// With no sentence, this closes the notice.
function showTrouble(sentence) {
  const close = html("button", { "aria-label": "Close this notice" }, svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: "M4 4l8 8M4 12l8-8" })));
  close.onclick = () => showTrouble(null);
  byId("trouble").replaceChildren(...(sentence ? [html("span", {}, sentence), close] : []));
  byId("trouble").hidden = !sentence;
}

// Any other rejection is a bug, and belongs in the console.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof ServerError) showTrouble(event.reason.message);
  if (event.reason instanceof ServerError || event.reason?.name === "AbortError") event.preventDefault();
});
