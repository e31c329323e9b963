// Sends edits, says what they did, and holds the dialog.
const about = (note) => ({ path: note.path, id: note.id, seen: note.text, line: note.line });
const typedIn = (form) => Object.fromEntries(
  [...form.elements].filter((input) => input.name).map((input) => [input.name, input.type === "checkbox" ? input.checked : input.value]));
let isTyped = () => false; // whether the dialog holds anything that is not saved

// What a change says of itself, with pages for its paths and words for its command.
function report(lines) {
  const worded = (found, name) => (Object.hasOwn(words.commands, name) ? found.replace(name, words.commands[name]) : found);
  const asPath = (name) => (files.has(`memories/${name}`) ? `memories/${name}` : name);
  const text = lines.join("\n").replace(/[(（]([a-z -]+)[)）][:：]/g, worded).replace(/(?<![\w/])(MEMORY|USER)\.md/g, asPath);
  return inline(text || words.no_change);
}

// Gives the answer if it was done. A refusal appears in the dialog if that is open, so nothing typed there is lost.
async function edit(action, fields, onChanged = () => {}) {
  const dialog = byId("editor");
  const refuse = (...parts) => (dialog.open ? (show(byId("refusal"), ...parts), byId("refusal").focus()) : tell(...parts));
  if (document.body.classList.contains("busy")) return null;
  document.body.classList.add("busy");
  try {
    const done = await post("/edit", { action, ...fields });
    if (done.refusal) {
      onChanged(done.now);
      refuse(problem(`${done.refusal}\n${done.now.text}`), dialog.open && html("small", {}, words.save_again));
      return null;
    }
    isTyped = () => false;
    dialog.close();
    const undo = done.change && action !== "undo" && action !== "erase" && button(words.undo, () => edit("undo", { change: done.change }));
    await refresh();
    tell(html("p", {}, report(done.notes)), undo);
    return done;
  } catch (error) {
    refuse(problem(error.message));
    return null;
  } finally {
    document.body.classList.remove("busy");
  }
}

function tell(...children) {
  show(byId("toast"), ...children, button(words.close, () => (show(byId("toast")), regainFocus())));
  regainFocus();
}

// The button that was pressed may be gone.
function regainFocus() {
  if (document.activeElement === document.body) focusOn(byId("main"));
}

// One form with one main button. Whatever would drop its typing asks first.
function openDialog(title, fields, onSubmit, { label = words.save, others = [] } = {}) {
  const submit = (event) => (event.preventDefault(), onSubmit(typedIn(form)));
  const form = html("form", { submit }, fields, html("div", { class: "actions" }, html("button", { class: "main" }, label), others));
  const atFirst = JSON.stringify(typedIn(form));
  isTyped = () => JSON.stringify(typedIn(form)) !== atFirst;
  show(byId("editor"),
    html("header", {}, html("h2", { id: "editor-title" }, title), button(words.close, () => unlessTyped(closeDialog))),
    html("div", { id: "refusal", tabindex: -1 }), form);
  if (!byId("editor").open) byId("editor").showModal();
  form.querySelector("textarea, input, button.main").focus();
}

function closeDialog() {
  isTyped = () => false;
  byId("editor").close();
}

function unlessTyped(goOn) {
  if (!isTyped()) return goOn();
  const stay = button(words.keep_editing, () => (show(byId("refusal")), byId("editor").querySelector("textarea, input").focus()), "main");
  show(byId("refusal"), problem(words.not_saved), html("div", { class: "actions" }, stay, button(words.discard, goOn, "danger")));
  stay.focus();
}

const textBox = (text = "") => html("textarea", { name: "text", rows: 4, required: true, "aria-label": words.note_text }, text);

function topicBox(path, topic = "") {
  const known = (topicsOf.get(path) ?? []).map((value) => html("option", { value }));
  return [labelled(words.topic, html("input", { name: "topic", value: topic, list: "topics", placeholder: words.topic_hint })), html("datalist", { id: "topics" }, known)];
}

function openEditor(note) {
  const may = (name) => note.edits.includes(name), file = files.get(note.path);
  const subjects = [...files.values()].filter((each) => each.kind === "domain" || each === file).map((each) => [each.path, each.title]);
  const isOurs = file?.kind === "domain" && note.section === "history";
  const fields = [textBox(withoutPin(note.text)), may("mark") && [
    labelled(words.subject, choice("domain", subjects, note.path)),
    isOurs && topicBox(note.path, note.topic),
    labelled(words.kind, choice("kind", [["", words.kind_plain], ["rule", words.kind_rule], ["safety", words.kind_safety]], note.kind ?? "")),
    labelled(words.cues, html("input", { name: "cues", value: (note.cues ?? []).join(", "), placeholder: words.cues_hint })),
    labelled(words.until, html("input", { name: "until", type: "date", value: note.until })),
    tick("private", file?.private ? words.whole_subject_private : words.mark_private, note.private || file?.private, file?.private),
    may("pin") && tick("pinned", words.mark_pinned, note.pinned),
  ].flat(), html("small", {}, words.edit_hint)].flat();
  // Once the new text has been shown, the same buttons act on that.
  const send = (action, typed) => edit(action, { ...about(note), ...typed }, (now) => (note = { ...note, ...now }));
  const save = (typed) => send("save", { ...typed, private: file?.private ? Boolean(note.private) : typed.private });
  const others = [
    button(words.forget, () => unlessTyped(() => send("forget")), "danger"),
    may("erase") && button(words.erase, () => unlessTyped(() => askToErase(note)), "danger"),
  ];
  openDialog(titleOf(note.path), fields, save, { others });
}

async function askToErase(note) {
  try {
    const { notes, refusal } = await post("/edit", { action: "ask-to-erase", ...about(note) });
    if (refusal) throw new Error(refusal);
    const warning = [html("p", { class: "text" }, inline(notes.join("\n"))), problem(words.erase_hint)];
    openDialog(words.erase_title, warning, () => edit("erase", about(note)), { label: words.erase_now });
    byId("editor").querySelector("header button").focus();
  } catch (error) {
    if (byId("editor").open) show(byId("refusal"), problem(error.message));
    else tell(problem(error.message));
  }
}

function openNewNote(file) {
  if (file.kind === "hot") return openDialog(file.title, [textBox()], (typed) => edit("add-hot", { path: file.path, ...typed }));
  const fields = [textBox(), ...topicBox(file.path), !file.private && tick("private", words.mark_private, false)];
  openDialog(file.title, fields, (typed) => edit("add", { domain: file.path, ...typed }));
}

// Escape is caught as a key too, since a browser lets a second one close the dialog whatever we say.
for (const name of ["cancel", "keydown"]) {
  byId("editor").addEventListener(name, (event) => {
    if (event.isComposing || (name === "keydown" && event.key !== "Escape")) return;
    event.preventDefault();
    unlessTyped(closeDialog);
  });
}
addEventListener("beforeunload", (event) => isTyped() && event.preventDefault());
