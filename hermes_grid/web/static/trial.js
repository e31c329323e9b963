// Tries a message, and teaches a note that should have come.
let loadedPaths = [];

async function showTrial(message, isCurrent) {
  const tried = message ? await ask("try", { message }) : null;
  if (!isCurrent()) return;
  loadedPaths = (tried?.reasons ?? []).filter((reason) => reason.loads).map((reason) => reason.path);
  highlight(loadedPaths);
  // A search for the missing note is not thrown away when the files change.
  if (byId("teach").dataset.message !== message) show(byId("teach"), tried && teaching(tried.words));
  byId("teach").dataset.message = message;
  const reasonLine = ({ text, path, line, loads }) =>
    html("li", { class: loads ? "loads" : "" }, files.has(path) ? link({ file: path, line }, text) : text);
  show(byId("answer"), tried && [
    ...tried.warnings.map(problem),
    html("p", {}, html("b", {}, tried.context ? words.is_sent : words.nothing_sent)),
    html("ul", {}, tried.reasons.map(reasonLine)),
    tried.context && html("details", {},
      html("summary", {}, counted(words.context, tried.context.length)), html("pre", {}, tried.context)),
  ]);
}

function teaching(cues) {
  if (!canEdit) return html("small", {}, words.teach_needs_edit);
  const step = html("div");
  const teach = async (note, cue) => (await edit("teach", { ...about(note), text: cue })) && show(step);
  const pickWord = (note) => show(step, placedCard(note, false),
    html("p", {}, cues.length > 0 ? words.pick_word : words.no_telling_word),
    html("div", { class: "actions" }, cues.map((cue) => button(cue, () => teach(note, cue), "cue"))));
  async function pickNote(q) {
    const { notes } = await ask("search", { q });
    const teachable = notes.filter((note) => note.edits?.includes("mark")).slice(0, 10);
    const cards = teachable.map((note) => placedCard(note, button(words.this_one, () => pickWord(note))));
    show(step, cards.length > 0 ? cards : empty(words.nothing_found));
  }
  const find = (q) => pickNote(q).catch((error) => show(step, problem(error.message)));
  return html("details", {}, html("summary", {}, words.teach), lineForm("missed", words.teach_hint, words.search, find), step);
}
