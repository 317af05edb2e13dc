// The scripts are joined into one module, in the order that page.py gives. Text only ever enters the page as text nodes.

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

function engineName(index) {
  return html("bdi", { class: "name", title: run.engines[index] }, run.engines[index]);
}

const count = (number) => number.toLocaleString("en");
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");
