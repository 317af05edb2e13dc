// Keeps a page up to date without disturbing its reader.

const RETRY_MS = 1500;
// The reader's own doing, which the server knows nothing of.
const READERS_ATTRIBUTES = ["open", "tabindex"];

// Makes `node` look like `model` while keeping its elements, and with them the focus and every scroll position.
// A script looks after whatever is marked `data-kept`, and has added whatever is marked `data-added`.
function morph(node, model) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== model.data) node.data = model.data;
    return;
  }
  if (node.hasAttribute("data-kept") || node.isEqualNode(model)) return;
  for (const name of new Set([...node.getAttributeNames(), ...model.getAttributeNames()])) {
    if (READERS_ATTRIBUTES.includes(name) || node.getAttribute(name) === model.getAttribute(name)) continue;
    if (model.hasAttribute(name)) node.setAttribute(name, model.getAttribute(name));
    else node.removeAttribute(name);
  }
  morphChildren(node, model);
}

function morphChildren(parent, model) {
  const kindOf = (node) => `${node.nodeName}#${node.id ?? ""}`;
  const wanted = [...model.childNodes];
  const spare = Map.groupBy([...parent.childNodes].filter((node) => !node.dataset?.added), kindOf);
  const chosen = wanted.map((child) => spare.get(kindOf(child))?.shift() ?? child);
  for (const unused of [...spare.values()].flat()) unused.remove();
  let place = parent.firstChild;
  chosen.forEach((node, index) => {
    while (place?.dataset?.added) place = place.nextSibling;
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
    if (node !== wanted[index]) morph(node, wanted[index]);
  });
}

function visibilityChange() {
  return new Promise((changed) => document.addEventListener("visibilitychange", changed, { once: true }));
}

// The server holds each request until it has a newer version. A hidden tab asks for nothing.
async function followChanges(path, onChange = () => {}) {
  let version = run.version;
  while (true) {
    if (document.hidden) await visibilityChange();
    try {
      const news = await ask(`${path}?${new URLSearchParams({ since: version })}`);
      showTrouble(null);
      if (news.version === version) continue;
      version = news.version;
      for (const [id, markup] of Object.entries(news.html)) {
        morphChildren(byId(id), Object.assign(html("template"), { innerHTML: markup }).content);
      }
      Object.assign(run, news.data);
      restoreTables();
      await onChange();
    } catch (error) {
      showTrouble(`${error.message} Trying again…`);
      await sleep(RETRY_MS);
    }
  }
}
