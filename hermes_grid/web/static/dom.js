"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const words = data.words;
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (phrase, value) => phrase.replace("#", number(value));
const joined = (...parts) => parts.filter(Boolean).join(" · ");

// Children are appended as text or as nodes, never parsed, so a note cannot become markup.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(byId("graph").namespaceURI, tag), attributes, children);
const show = (element, ...children) => element.replaceChildren(...children.flat().filter(Boolean));

const address = (fields) => `#${new URLSearchParams(fields)}`;
const link = (fields, ...children) => html("a", { href: address(fields) }, ...children);
const button = (label, click, kind) => html("button", { type: "button", class: kind, click }, label);
const empty = (text) => html("p", { class: "empty" }, text);
const problem = (text) => html("p", { class: "problem", role: "alert" }, text);
const dot = (file) => html("i", { class: `dot ${file.kind}` });
const labelled = (label, input) => html("label", { class: "field" }, html("span", {}, label), input);
const tick = (name, label, checked, disabled = false) =>
  html("label", { class: "tick" }, html("input", { type: "checkbox", name, checked: Boolean(checked), disabled }), label);
const choice = (name, options, chosen) =>
  html("select", { name }, options.map(([value, label]) => html("option", { value, selected: value === chosen }, label)));

// A form of one text box and one button.
function lineForm(name, label, submitLabel, onSubmit) {
  const input = html("input", { name, required: true, autocomplete: "off", placeholder: label, "aria-label": label });
  const submit = (event) => (event.preventDefault(), onSubmit(input.value, input));
  return html("form", { class: "line", submit }, input, html("button", {}, submitLabel));
}

// A long list is drawn a part at a time, and stays as long when it is drawn again.
const lengths = new Map();
function inParts(name, items, draw, size = 100) {
  const list = html("ul"), more = button("", () => growTo(list.children.length + size), "more");
  function growTo(length) {
    list.append(...items.slice(list.children.length, length).map(draw));
    lengths.set(name, length);
    more.textContent = counted(words.show_more, items.length - list.children.length);
    more.hidden = list.children.length === items.length;
  }
  growTo(lengths.get(name) ?? size);
  return html("div", {}, list, more);
}
