// The screens other than the first. Each gives what to show for an address.
const filesSaying = (typed) => [...files.values()].filter((file) =>
  [file.title, file.path.split("/").at(-1).replace(/\.md$/, ""), ...(file.keywords ?? [])].join(" ").toLowerCase().includes(typed.toLowerCase()));

async function searchView({ q }) {
  const { notes, has_more, bare } = await ask("search", { q });
  const places = [
    ...filesSaying(q).slice(0, 20).map((file) => link({ file: file.path }, file.title)),
    ...bare.map(({ path, line, text }) => link({ file: path, line }, joined(titleOf(path), text))),
  ];
  return [
    html("h2", {}, words.results.replace("#", () => q)),
    places.length > 0 && html("div", { class: "chips places" }, places),
    notes.length > 0 && inParts(`search ${q}`, notes, (note) => html("li", {}, placedCard(note)), 30),
    has_more && empty(words.first_hundred),
    notes.length + places.length === 0 && empty(words.nothing_found),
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

function findingLine({ rule, severity, path, line, title, message, notes, has_fix, undo }) {
  return html("li", { class: "item" },
    html("div", {},
      html("small", {}, html("b", { class: severity }, words[severity]), " ", files.has(path) ? link({ file: path, line }, titleOf(path)) : title),
      html("p", {}, inline(message)), notes.map((note) => placedCard(note))),
    canEdit && has_fix && button(words.fix, () => edit("fix", { text: rule, path }), "main"),
    canEdit && rule === "credential" && notes[0]?.edits?.includes("erase") && button(words.erase, () => askToErase(notes[0]), "danger"),
    canEdit && undo && button(words.bring_back, () => edit("undo", { change: undo }), "main"));
}

async function healthView() {
  const { findings } = await ask("health");
  return [
    html("h2", {}, words.health), isUnplugged && html("p", { class: "problem" }, inline(words.unplugged_hint)),
    findings.length > 0 ? inParts("health", findings, findingLine, 50) : !isUnplugged && empty(words.no_findings),
  ];
}

function changeLine({ id, time, command, notes, changed, undone }) {
  const lead = joined(time.slice(0, 16).replace("T", " "), words.commands[command] ?? words.a_change, undone && words.undone);
  const pages = changed.filter((path) => files.has(path)).slice(0, 6).map((path) => link({ file: path }, titleOf(path)));
  return html("li", { class: undone ? "item retired" : "item" },
    html("div", {}, html("small", {}, lead), html("p", { class: "text" }, report(notes)), html("div", { class: "chips places" }, pages)),
    canEdit && !undone && changed.length > 0 && button(words.undo, () => edit("undo", { change: id })));
}

async function changesView() {
  const { changes } = await ask("changes");
  return [html("h2", {}, words.changes), changes.length > 0 ? inParts("changes", changes, changeLine, 30) : empty(words.no_changes)];
}
