// The screens other than the first. Each gives what to show for an address.
async function fileView({ file: path, page, line }) {
  const listing = await ask("file", { path, page: page ?? 0, line: line ?? 0 }), file = files.get(path) ?? { path, title: path };
  const isOpen = canEdit && file.kind === "domain" && !listing.problem;
  return [
    html("h2", {}, dot(file), file.title),
    html("small", {}, joined(path, file.private && words.private)),
    listing.problem && problem(listing.problem),
    keywords(file, isOpen && !path.endsWith("/inbox.md")),
    isOpen && lineForm("note", words.new_note, words.add, (text) => edit("add", { domain: path, text })),
    pager(listing, { file: path }),
    ...(listing.total > 0 ? notesOfFile(listing.notes) : [empty(words.no_entries)]),
    pager(listing, { file: path }),
  ];
}

function keywords(file, isOpen) {
  const change = (action, text) => edit(action, { domain: file.path, text });
  const remover = (text) => html("button", { "aria-label": words.remove_keyword + text, click: () => change("remove-keyword", text) }, "×");
  const chips = (file.keywords ?? []).map((text) => html("span", {}, text, isOpen && remover(text)));
  return (isOpen || chips.length > 0) && html("div", { class: "keywords" },
    html("div", { class: "chips" }, html("small", {}, words.keywords), chips),
    isOpen && lineForm("keyword", words.new_keyword, words.add, (text) => change("add-keyword", text)));
}

async function searchView({ q }) {
  const { notes } = await ask("search", { q });
  return [
    html("h2", {}, words.results.replace("#", () => q)),
    notes.length > 0 ? inParts(notes, (note) => html("li", {}, placedCard(note)), 30) : empty(words.nothing_found),
  ];
}

async function demotedView({ page }) {
  const listing = await ask("demoted", { page: page ?? 0 });
  return [
    html("h2", {}, words.demotions), html("small", {}, words.demotions_hint),
    ...(listing.total > 0 ? listing.notes.map((note) => placedCard(note)) : [empty(words.no_demotions)]),
    pager(listing, { view: "demoted" }),
  ];
}

function findingLine({ rule, severity, path, line, title, message, notes, has_fix }) {
  const place = joined(title, `${path}:${line}`);
  return html("li", { class: "item" },
    html("div", {},
      html("small", {}, html("b", { class: severity }, words[severity]), " ", files.has(path) ? link({ file: path, line }, place) : place),
      html("p", {}, withCode(message)), notes.map((note) => placedCard(note))),
    canEdit && has_fix && button(words.fix, () => edit("fix", { text: rule, path }), "main"));
}

async function healthView() {
  const { findings } = await ask("health");
  return [html("h2", {}, words.health), findings.length > 0 ? inParts(findings, findingLine, 50) : empty(words.no_findings)];
}

function changeLine({ id, time, command, notes, changed, undone }) {
  const lead = joined(`#${id}`, time.slice(0, 16).replace("T", " "), words.commands[command] ?? command, undone && words.undone);
  return html("li", { class: undone ? "item retired" : "item" },
    html("div", {}, html("small", {}, lead), html("p", { class: "text" }, notes.join("\n"))),
    canEdit && !undone && changed.length > 0 && button(words.undo, () => edit("undo", { change: id })));
}

async function changesView() {
  const { changes } = await ask("changes");
  return [html("h2", {}, words.changes), changes.length > 0 ? inParts(changes, changeLine, 30) : empty(words.no_changes)];
}
