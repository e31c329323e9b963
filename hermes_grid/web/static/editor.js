// Sends edits, says what they did, and holds the dialog for one note.
const about = (note) => ({ path: note.path, id: note.id, seen: note.text, line: note.line });

// True if it was done. A refusal appears in the dialog if that is open, so nothing typed there is lost.
async function edit(action, fields) {
  const dialog = byId("editor");
  document.body.classList.add("busy");
  try {
    const done = await post("/edit", { action, ...fields });
    dialog.close();
    const undo = done.change && action !== "undo" && button(words.undo, () => edit("undo", { change: done.change }));
    await refresh();
    tell(html("p", {}, done.notes.join("\n") || words.no_change), undo);
    return true;
  } catch (error) {
    if (dialog.open) show(byId("refusal"), problem(error.message));
    else tell(problem(error.message));
    return false;
  } finally {
    document.body.classList.remove("busy");
  }
}

function tell(...children) {
  show(byId("toast"), ...children, button(words.close, () => show(byId("toast"))));
}

function openEditor(note) {
  const may = (name) => note.edits.includes(name);
  const send = (action, fields) => edit(action, { ...about(note), ...fields });
  const part = (name, fields, ...children) => {
    const submit = (event) => (event.preventDefault(), send(name, fields(event.target.elements)));
    return may(name) && html("form", { id: name, submit }, ...children);
  };
  const labelled = (label, input) => html("label", {}, html("span", {}, label), input);
  const tick = (name, label) => html("label", { class: "tick" }, html("input", { type: "checkbox", name, checked: note[name] }), label);
  const domains = [...files.values()].filter((file) => file.kind === "domain" && file.path !== note.path);
  show(byId("editor"),
    html("header", {}, html("h2", {}, titleOf(note.path)), button(words.close, () => byId("editor").close())),
    html("div", { id: "refusal" }),
    part("correct", (form) => ({ text: form.text.value }),
      html("textarea", { name: "text", rows: 4, required: true, autofocus: true, "aria-label": words.note_text }, note.text),
      html("div", { class: "actions" },
        html("button", { class: "main" }, words.save_text),
        may("pin") && button(note.pinned ? words.unpin : words.pin, () => send("pin", { pinned: !note.pinned })),
        button(words.forget, () => send("forget"), "danger")),
      html("small", {}, words.edit_hint)),
    part("mark", (form) => ({ cues: form.cues.value, until: form.until.value, rule: form.rule.checked, safety: form.safety.checked, private: form.private.checked }),
      labelled(words.cues, html("input", { name: "cues", value: (note.cues ?? []).join(", "), placeholder: words.cues_hint })),
      labelled(words.until, html("input", { name: "until", type: "date", value: note.until })),
      tick("safety", words.mark_safety), tick("rule", words.mark_rule), tick("private", words.mark_private),
      html("button", {}, words.save_marks)),
    domains.length > 0 && part("move", (form) => ({ domain: form.domain.value }),
      labelled(words.move_to, html("select", { name: "domain" }, domains.map((file) => html("option", { value: file.path }, file.title)))),
      html("button", {}, words.move)));
  byId("editor").showModal();
}
