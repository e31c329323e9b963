// The first screen, and the list of files beside every screen.
const GROUPS = ["hot", "domain", "project", "page", "skill", "linked", "archived"];
const RECENT = 5;
let highlight = () => {};
let drawnGraph = "";
let isUnplugged = false;

const hotName = (name) => words[`file_${name.replace(".md", "").toLowerCase()}`] ?? name;

function gauge({ name: fileName, path, used, limit }, nearlyFull) {
  const name = hotName(fileName);
  const share = (used ?? 0) / limit, level = share > 1 || used === null ? "over" : share > nearlyFull ? "near" : "";
  const meter = { role: "meter", "aria-label": name, "aria-valuenow": used ?? 0, "aria-valuemin": 0, "aria-valuemax": limit };
  const bar = html("div", { class: "bar", ...meter }, html("i", { style: `width:${Math.min(100, 100 * share)}%` }));
  const figure = used === null ? [words.unreadable] : [html("b", {}, `${Math.round(100 * share)}%`), ` ${number(used)} / ${number(limit)}`];
  return html("div", { class: `gauge ${level}` }, files.has(path) ? link({ file: path }, name) : html("span", {}, name), bar, html("small", {}, figure));
}

function checkpointLine(item) {
  const name = files.has(item.path) ? link({ file: item.path }, item.name) : item.name;
  const details = joined(item.date, item.stale && words.stale);
  const text = html("div", {}, html("small", {}, name, item.name && details && " · ", details),
    html("p", { class: "text" }, html("b", {}, words.next), item.next), item.done && html("small", {}, words.done, item.done));
  return html("div", { class: "note" }, text, canEdit && item.label && button(words.finish, () => edit("close", { text: item.label })));
}

function showSummary(summary) {
  files.clear();
  for (const file of summary.files) files.set(file.path, { ...file, title: file.kind === "hot" ? hotName(file.title) : file.title });
  show(byId("gauges"), summary.hot.map((each) => gauge(each, summary.nearly_full)));
  const figure = (name) => html("div", {}, html("dt", {}, words[`count_${name}`]), html("dd", {}, number(summary.counts[name])));
  show(byId("cold"), ["domains", "entries"].map(figure));
  isUnplugged = summary.is_unplugged && !data.saved;
  show(byId("checkpoints"), summary.checkpoints.length > 0 ? summary.checkpoints.map(checkpointLine) : empty(words.no_checkpoints));
  showList();
}

function showList() {
  const typed = byId("filter").value.trim().toLowerCase();
  const found = filesSaying(typed);
  const row = (file) => html("li", {}, link({ file: file.path },
    dot(file), html("span", {}, file.title), html("small", {}, joined(file.private && words.private, number(file.size)))));
  const groups = GROUPS.map((kind) => [kind, found.filter((file) => file.kind === kind)]).filter(([, own]) => own.length > 0);
  const offer = typed && html("p", {}, link({ q: typed }, words.search_for.replace("#", () => typed)));
  show(byId("list"), offer, groups.flatMap(([kind, own]) => [html("h3", {}, words[`group_${kind}`]), inParts(`${kind} ${typed}`, own, row, 50)]));
  markCurrent();
}

function questionLine({ key, text, details, answers }) {
  const give = (label, answer) => button(label, () => edit("answer", { text: key, answer }));
  return html("li", { class: "item" }, html("div", {}, html("p", { class: "text" }, text),
    details.length > 0 && html("p", { class: "text empty" }, inline(details.join("\n"))),
    canEdit && html("div", { class: "actions" }, answers.map(give), details.length === 0 && give(words.leave_it, -1))));
}

async function showNews() {
  const { questions, recent, total } = await ask("questions");
  byId("deciding").hidden = questions.length === 0;
  show(byId("questions"), questions.map(questionLine));
  show(byId("week"), total > 0 ? recent.map((note) => placedCard(note)) : empty(words.nothing_this_week),
    total > recent.length && empty(counted(words.in_all, total)));
}

async function showRecentDemotions() {
  const { notes, total } = await ask("demoted");
  show(byId("demotions"), total > 0 ? notes.slice(0, RECENT).map((note) => placedCard(note)) : empty(words.no_demotions),
    total > RECENT && html("p", {}, link({ view: "demoted" }, counted(words.all_demoted, total))));
}

async function showGraph() {
  const graph = await ask("graph"), shape = JSON.stringify(graph);
  if (shape === drawnGraph) return;
  drawnGraph = shape;
  const draw = await arrangeGraph(graph, (node) => (location.hash = address({ file: node.path })));
  if (shape !== drawnGraph) return;
  highlight = draw();
  byId("drawing").hidden = true;
  highlight(loadedPaths);
}
