// The page of one subject, and the dialog that makes or changes one.
const topicsOf = new Map(); // by path
const readersOf = (file) => (file.private ? "private" : file.shared ? "shared" : "own");
const isInbox = (file) => file.path.endsWith("/inbox.md");

async function fileView({ file: path, page, line }) {
  const listing = await ask("file", { path, page: page ?? 0, line: line ?? 0 }), file = files.get(path) ?? { path, title: path };
  const isSubject = file.kind === "domain", mayEdit = canEdit && !listing.problem;
  const keywords = (file.keywords ?? []).map((text) => html("span", {}, text));
  topicsOf.set(path, listing.topics);
  return [
    html("h2", {}, dot(file), file.title),
    html("small", {}, isSubject ? words[`readers_${readersOf(file)}`] : joined(words[`group_${file.kind}`], file.private && words.private)),
    listing.problem && problem(listing.problem),
    keywords.length > 0 && html("div", { class: "chips keywords" }, html("small", {}, words.keywords), keywords),
    mayEdit && html("div", { class: "actions" },
      (isSubject || /^memories\//.test(path)) && button(words.new_note, () => openNewNote(file), "main"),
      isSubject && !isInbox(file) && button(words.change_subject, () => openSubject(file))),
    pager(listing, { file: path }),
    ...(listing.total + listing.bare.length > 0 ? notesOfFile(listing.notes, listing.bare) : [empty(words.no_entries)]),
    pager(listing, { file: path }),
    html("p", { class: "empty" }, words.kept_in, " ", html("code", {}, path)),
  ];
}

function openSubject(file) {
  const readers = ["own", "private", "shared"].map((name) => [name, words[`readers_${name}`]]);
  const fields = [
    labelled(words.name, html("input", { name: "text", required: true, value: file?.title, autocomplete: "off" })),
    labelled(words.keywords_field, html("input", { name: "keywords", value: (file?.keywords ?? []).join(", "), autocomplete: "off" })),
    html("small", {}, words.keywords_hint),
    labelled(words.readers, choice("readers", readers, file ? readersOf(file) : "own")),
  ];
  async function save(typed) {
    const done = await edit(file ? "set-subject" : "add-subject", { domain: file?.path, ...typed });
    if (done?.path) location.hash = address({ file: done.path });
  }
  openDialog(file?.title ?? words.new_subject, fields, save);
}

async function guestView() {
  const { notes } = await ask("guest");
  return [
    html("h2", {}, words.guest_title), html("small", {}, words.guest_hint),
    notes.length > 0 ? inParts("guest", notes, (note) => html("li", {}, placedCard(note, false))) : empty(words.guest_nothing),
  ];
}
