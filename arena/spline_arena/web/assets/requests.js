// Talking to the server.

const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

// A GET, or with `body` a POST. It fails with a sentence for the reader.
async function ask(path, { body, signal } = {}) {
  const posting = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, { ...posting, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer.");
  });
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  signal?.throwIfAborted();
  if (answer.error) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

function showTrouble(sentence) {
  byId("trouble").textContent = sentence ?? "";
  byId("trouble").hidden = !sentence;
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason.name === "AbortError") event.preventDefault();
  else showTrouble(event.reason.message);
});
