// Draws notes, alone or as the page of a subject.
const files = new Map(); // by path
const titleOf = (path) => files.get(path)?.title ?? path.split("/").at(-1).replace(/\.md$/, "");
const isRow = (note) => Boolean(note.cells && note.headings?.at(-1)?.includes(" | "));

const dated = (phrase, day) => phrase.replace("#", day);

function badges(note) {
  const marks = ["private", "pinned", "guest", "job"].filter((name) => note[name]).map((name) => words[name]);
  if (note.kind) marks.unshift(words[note.kind]);
  if (note.imported) marks.push(note.origin ? words.imported_from.replace("#", () => note.origin) : words.imported);
  if (note.retired) marks.push(joined(note.replaced ? words.replaced : words.forgotten, note.retired_on));
  if (note.until) marks.push(dated(note.past ? words.ended_on : words.until_day, note.until));
  const bridges = (note.bridges ?? []).map((path) => link({ file: path }, `↔ ${titleOf(path)}`));
  const all = [...marks.map((mark) => html("span", {}, mark)), ...bridges];
  return all.length > 0 && html("div", { class: "chips" }, all);
}

function editButton(note) {
  if (!canEdit || !note.edits) return false;
  if (!note.retired) return button(words.edit, () => openEditor(note), "edit");
  return html("div", { class: "actions" }, button(words.bring_back, () => edit("bring-back", about(note))),
    note.edits.includes("erase") && button(words.erase, () => askToErase(note), "danger"));
}

function noteCard(note, above, action = editButton(note), day = "") {
  const shown = withoutPin(note.closed ?? note.text);
  const body = note.cells ? inline(joined(...note.cells)) : markdown(shown);
  const text = html("p", { class: "text" }, note.number && `${note.number} `, body);
  const version = (old) => html("p", { class: "version" }, html("small", {}, dated(words.until_then, old.day)), " ", markdown(old.text));
  const earlier = note.earlier && html("details", { class: "earlier" }, html("summary", {}, words.earlier), note.earlier.map(version));
  const kind = `note${note.retired || note.past ? " retired" : ""}`;
  return html("div", { class: kind, "data-line": note.line },
    html("div", {}, above, text, badges(note), earlier), day && html("time", {}, day), action);
}

const withoutPin = (text) => text.replace(/^(📌\uFE0F?|\[pin\])\s*/iu, "");

// Away from its page, a note says where it stands.
function placedCard(note, action) {
  const place = joined(titleOf(note.path), note.topic, ...(note.headings ?? []));
  const day = note.left ? dated(words.left_on, note.left) : note.date;
  return noteCard(note, html("small", {}, link({ file: note.path, line: note.line }, place), day && ` · ${day}`), action);
}

// A person's own heading or a topic, else the name of our section; and the subheading.
function headingsOf(note) {
  const own = isRow(note) ? note.headings.slice(0, -1) : (note.headings ?? []);
  const first = note.topic ?? words[`section_${note.section}`];
  return first ? [first, joined(...own)] : [own[0] ?? "", joined(...own.slice(1))];
}

function notesOfFile(notes, bare) {
  const drawn = [];
  let above = ["", ""], table = null;
  const inUse = [...notes.filter((note) => !note.retired), ...bare.map((heading) => ({ ...heading, isBare: true }))];
  for (const note of [...inUse.sort((a, b) => a.line - b.line), ...notes.filter((note) => note.retired)]) {
    const own = note.isBare ? [note.text, ""] : headingsOf(note), isNew = own[0] !== above[0];
    if (isNew) drawn.push(own[0] ? html("h3", { "data-line": note.isBare && note.line }, inline(own[0])) : html("hr"));
    if (own[1] && (isNew || own[1] !== above[1])) drawn.push(html("h4", {}, inline(own[1])));
    if (isNew || own[1] !== above[1] || !isRow(note) || table?.columns !== note.headings.at(-1)) table = null;
    above = own;
    if (isRow(note) && !table) {
      const head = html("tr", {}, note.headings.at(-1).split(" | ").map((name) => html("th", {}, inline(name))));
      table = { columns: note.headings.at(-1), element: html("table", {}, head) };
      drawn.push(html("div", { class: "table" }, table.element));
    }
    if (table) table.element.append(tableRow(note));
    else drawn.push(note.isBare ? empty(words.no_entries) : noteCard(note, false, undefined, note.date));
  }
  return drawn;
}

function tableRow(note) {
  const cells = note.cells.map((cell) => html("td", { class: "text" }, inline(cell)));
  const kind = (note.retired || note.past) && "retired";
  return html("tr", { "data-line": note.line, class: kind }, cells, html("td", { class: "extras" }, badges(note), editButton(note)));
}

function pager({ page, total }, fields) {
  const [first, last] = [page * PAGE_SIZE + 1, Math.min((page + 1) * PAGE_SIZE, total)];
  return total > PAGE_SIZE && html("nav", { class: "pager" },
    page > 0 && link({ ...fields, page: page - 1 }, words.previous),
    html("span", {}, `${number(first)}–${number(last)} / ${number(total)}`),
    last < total && link({ ...fields, page: page + 1 }, words.next_page));
}
