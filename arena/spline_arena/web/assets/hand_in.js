// Sends what the entrant drops or chooses, and shows its receipt. The server's side of this is uploads.py.

const ownAddress = location.pathname;

// Unlike fetch, this tells how much has been sent.
function post(address, file, onProgress) {
  return new Promise((taken, refused) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onloadend = () => {
      const { status, response } = request;
      if (response?.number) return taken(response);
      const cause = status === 413 ? "It is larger than the server's proxy allows. Tell the organiser." : "No receipt came back. Send it again.";
      refused(new ServerError(response?.error ?? cause, status));
    };
    request.open("POST", address);
    request.send(file);
  });
}

function showReceipt(sentence, isRefusal = false) {
  Object.assign(byId("receipt"), { textContent: sentence, className: isRefusal ? "refused" : "" });
}

// `files` may still be a promise, as listing a folder takes a while.
async function handIn(files) {
  const bar = byId("sent");
  if (!bar.hidden) return showReceipt("One upload is still under way. Send this one after it.", true);
  Object.assign(bar, { hidden: false, value: 0 });
  try {
    const file = asOneUpload(await files);
    const query = new URLSearchParams({ name: file.name, size: file.size });
    showReceipt(`Sending ${file.name}…`);
    await ask(`${ownAddress}/check?${query}`);
    const receipt = await post(`${ownAddress}/hand-ins?${query}`, file, (share) => (bar.value = share));
    if (receipt.error) return showReceipt(receipt.error, true);
    showReceipt(`Hand-in ${receipt.number}, ${receipt.name}, was received at ${inOwnZone(receipt.received, "to-the-second")}. You may close this page.`);
  } catch (error) {
    const isForTheReader = error instanceof ServerError || error instanceof CannotPack;
    showReceipt(`Not handed in. ${isForTheReader ? error.message : "The browser could not read those files; try a zip."}`, true);
  } finally {
    bar.hidden = true;
  }
}

// The buttons beside a hand-in come and go with the news, so the page hears their clicks.
async function takeOffer({ target }) {
  const { download, choose } = target.dataset;
  if (download) html("a", { href: `${ownAddress}/hand-ins/${download}/files`, download: "" }).click();
  if (!choose) return;
  await ask(`${ownAddress}/hand-ins/${choose}/choose`, { body: {} });
  showReceipt(`Hand-in ${choose} now counts.`);
}

// A drop anywhere counts, as the browser would otherwise leave the page to show the file.
function takeHandIns() {
  addEventListener("click", takeOffer);
  for (const kind of ["file", "folder"]) {
    const input = byId(kind);
    byId(`choose-${kind}`).onclick = () => input.click();
    input.onchange = () => {
      handIn(filesChosen(input.files));
      input.value = "";
    };
  }
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").classList.toggle("over", kind === "dragover");
      if (kind !== "drop") return;
      handIn(filesDropped(event.dataTransfer));
      byId("hand-in").scrollIntoView({ block: "nearest" });
    });
  }
}
