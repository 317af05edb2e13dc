// Keeps a page up to date without disturbing its reader. The server's side of this is live.py.

const RETRY_MS = 1500;
const AFTER_A_CHANGE_MS = 200;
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

// Children are matched by their tag and id, and otherwise in order. So whatever a reader can open needs an id.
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

function showMarkup(id, markup) {
  morphChildren(byId(id), Object.assign(html("template"), { innerHTML: markup }).content);
  showTimes();
}

function isInWindow(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

// Notes what the reader has open, and returns a function that puts it back, at the same height in the window.
// It goes by id, because a change can move a thing to another table, where it is a new element.
function notePlace() {
  const opened = [...document.querySelectorAll("details[open][id]")];
  const focused = document.activeElement.closest("details[id]");
  const anchor = [focused, ...opened].find((details) => details?.open && isInWindow(details));
  const height = anchor?.getBoundingClientRect().top;
  return () => {
    for (const { id } of opened) byId(id)?.setAttribute("open", "");
    if (focused && document.activeElement === document.body) {
      byId(focused.id)?.querySelector("summary").focus({ preventScroll: true });
    }
    const moved = anchor && byId(anchor.id);
    if (!moved) return;
    for (const scroller of [moved.closest(".scrolls"), window]) {
      const drift = moved.getBoundingClientRect().top - height;
      if (Math.abs(drift) >= 1) scroller?.scrollBy(0, drift);
    }
  };
}

function showNews(news) {
  const restorePlace = notePlace();
  for (const [id, markup] of Object.entries(news.html)) showMarkup(id, markup);
  Object.assign(run, news.data, { version: news.version });
  restoreTables();
  restorePlace();
}

// Another run has taken this one's name. Its game may differ, and the address names a game of the old one.
function startAfresh() {
  history.replaceState(null, "", location.pathname);
  location.reload();
}

function visibilityChange() {
  return new Promise((changed) => document.addEventListener("visibilitychange", changed, { once: true }));
}

// Follows this page's news for as long as it is open. A hidden tab asks for nothing until it is shown again.
async function followChanges(onChange = () => {}) {
  const address = `${location.origin}${location.pathname.replace(/\/$/, "")}/news`;
  let behind = false;
  while (true) {
    if (document.hidden) await visibilityChange();
    try {
      const news = await ask(`${address}?${new URLSearchParams({ since: run.version })}`, { patience: QUICK_REQUEST_MS });
      if (news.data && news.data.identity !== run.identity) return startAfresh();
      if (news.html) showNews(news);
      if (news.html || behind) await onChange();
      if (behind) showTrouble(null);
      behind = false;
      await sleep(news.wait ?? AFTER_A_CHANGE_MS);
    } catch (error) {
      if (error instanceof ServerError) showTrouble(`${error.message} Trying again…`);
      else reportError(error);
      behind = true;
      await sleep(RETRY_MS);
    }
  }
}
