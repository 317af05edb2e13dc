// The scripts are joined into one module, in the order that templates.py gives. Text only ever enters the page as text nodes.

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const engineName = (name) => html("bdi", { class: "name" }, name);
const isModified = (event) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;

// A sliver at the edge of the window does not count.
function isOnScreen(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0) > 60;
}

// A browser may forbid storage, as some do for a page that is a file. The page then only forgets.
function remember(key, value) {
  try {
    localStorage.setItem(`spline-arena ${key}`, value);
  } catch {}
}

function recall(key) {
  try {
    return localStorage.getItem(`spline-arena ${key}`);
  } catch {}
}

const count = (number) => number.toLocaleString("en");
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");
