// The first screen, and the list of files beside every screen.
const GROUPS = ["hot", "domain", "project", "page", "skill", "linked", "archived"];
const RECENT = 5;
let highlight = () => {};
let drawnGraph = "";

function gauge({ name, path, used, limit }, nearlyFull) {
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
  for (const file of summary.files) files.set(file.path, file);
  show(byId("gauges"), summary.hot.map((each) => gauge(each, summary.nearly_full)));
  const figure = (name) => html("div", {}, html("dt", {}, words[`count_${name}`]), html("dd", {}, number(summary.counts[name])));
  show(byId("warm"), ["domains", "keywords"].map(figure));
  show(byId("cold"), ["entries", "projects"].map(figure));
  show(byId("checkpoints"), summary.checkpoints.length > 0 ? summary.checkpoints.map(checkpointLine) : empty(words.no_checkpoints));
  showList();
}

function showList() {
  const typed = byId("filter").value.trim().toLowerCase();
  const found = [...files.values()].filter((file) => [file.title, file.path, ...(file.keywords ?? [])].join(" ").toLowerCase().includes(typed));
  const row = (file) => html("li", {}, link({ file: file.path },
    dot(file), html("span", {}, file.title), html("small", {}, joined(file.private && words.private, number(file.size)))));
  const groups = GROUPS.map((kind) => [kind, found.filter((file) => file.kind === kind)]).filter(([, own]) => own.length > 0);
  const offer = typed && html("p", {}, link({ q: typed }, words.search_for.replace("#", () => typed)));
  show(byId("list"), offer, groups.flatMap(([kind, own]) => [html("h3", {}, words[`group_${kind}`]), inParts(own, row, 50)]));
  markCurrent();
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
