// Draws notes. Their text is shown exactly as it was saved.
const files = new Map(); // by path
const titleOf = (path) => files.get(path)?.title ?? path;
const isRow = (note) => Boolean(note.cells && note.headings?.at(-1)?.includes(" | "));

function badges(note) {
  const marks = ["safety", "rule", "private", "retired", "guest", "job", "imported"].filter((name) => note[name]).map((name) => words[name]);
  if (note.until) marks.push(words.until_day.replace("#", note.until));
  if (note.cues) marks.push(words.cues_are + note.cues.join(", "));
  const bridges = (note.bridges ?? []).map((path) => link({ file: path }, `↔ ${titleOf(path)}`));
  const all = [...marks.map((mark) => html("span", {}, mark)), ...bridges];
  return all.length > 0 && html("div", { class: "chips" }, all);
}

const editButton = (note) => canEdit && note.edits && button(words.edit, () => openEditor(note), "edit");

function noteCard(note, above, action = editButton(note)) {
  const text = html("p", { class: "text" }, note.number && `${note.number} `, note.text);
  const kind = `note${note.bridges?.length ? " bridging" : ""}${note.retired ? " retired" : ""}`;
  return html("div", { class: kind, "data-line": note.line }, html("div", {}, above, text, badges(note)), action);
}

// Away from its file, a note says where it stands.
function placedCard(note, action) {
  const place = joined(titleOf(note.path), ...(note.headings ?? []));
  const day = note.left ? words.left_on.replace("#", note.left) : note.date;
  return noteCard(note, html("small", {}, link({ file: note.path, line: note.line }, place), day && ` · ${day}`), action);
}

function notesOfFile(notes) {
  const drawn = [];
  let heading = "", table = null;
  for (const note of notes) {
    const headings = note.headings ?? [];
    const own = joined(note.section, ...(isRow(note) ? headings.slice(0, -1) : headings), note.date);
    if (own !== heading) drawn.push(html("h3", {}, own));
    if (own !== heading || !isRow(note) || table?.columns !== headings.at(-1)) table = null;
    heading = own;
    if (isRow(note) && !table) {
      const head = html("tr", {}, headings.at(-1).split(" | ").map((name) => html("th", {}, name)));
      table = { columns: headings.at(-1), element: html("table", {}, head) };
      drawn.push(html("div", { class: "table" }, table.element));
    }
    if (table) table.element.append(tableRow(note));
    else drawn.push(noteCard(note));
  }
  return drawn;
}

function tableRow(note) {
  const cells = note.cells.map((cell) => html("td", { class: "text" }, cell));
  return html("tr", { "data-line": note.line }, cells, html("td", { class: "extras" }, badges(note), editButton(note)));
}

function pager({ page, total }, fields) {
  const [first, last] = [page * PAGE_SIZE + 1, Math.min((page + 1) * PAGE_SIZE, total)];
  return total > PAGE_SIZE && html("nav", { class: "pager" },
    page > 0 && link({ ...fields, page: page - 1 }, words.previous),
    html("span", {}, `${number(first)}–${number(last)} / ${number(total)}`),
    last < total && link({ ...fields, page: page + 1 }, words.next_page));
}
