
const highlight = drawGraph(openNode);
const dot = (node) => html("i", { class: `dot ${node.kind}` });
const nodeButton = (node, ...label) => html("button", { click: () => openNode(node) }, ...label);
let returnTo = null;

function showLayers() {
  for (const { name, used, limit } of data.hot) {
    const meter = { role: "meter", "aria-label": name, "aria-valuenow": used ?? 0, "aria-valuemin": 0, "aria-valuemax": limit };
    const bar = html("div", { class: "bar", ...meter }, html("i", { style: `width:${Math.min(100, (100 * used) / limit)}%` }));
    const figure = used === null ? words.unreadable : `${number(used)} / ${number(limit)}`;
    byId("gauges").append(html("div", { class: "gauge" }, html("span", {}, name), bar, html("small", {}, figure)));
  }
  for (const [layer, names] of [["warm", ["domains", "keywords", "links"]], ["cold", ["entries", "demoted", "projects"]]]) {
    for (const name of names) {
      byId(layer).append(html("div", {}, html("dt", {}, words[`count_${name}`]), html("dd", {}, number(data.counts[name]))));
    }
  }
}

function showList() {
  const typed = byId("filter").value.trim().toLowerCase();
  const found = data.nodes.filter((node) => [node.title, node.path, ...(node.keywords ?? [])].join(" ").toLowerCase().includes(typed));
  const rows = found.slice(0, 1000).map((node) =>
    html("li", {}, nodeButton(node, dot(node), node.title, html("small", {}, node.private && `${words.private} · `, number(node.size)))));
  showItems("list", rows, words.no_domains);
}

function showEntry(entry) {
  const body = html("div", {}, entry.text);
  if (entry.html) body.innerHTML = entry.html; // made by a markdown renderer with HTML, links and images off
  const bridges = (entry.bridges ?? []).map((other) => nodeButton(data.nodes[other], `↔ ${data.nodes[other].title}`));
  const chips = bridges.length > 0 && html("div", { class: "chips", "aria-label": words.bridge }, ...bridges);
  return html("div", { class: chips ? "entry bridging" : "entry" }, body, chips);
}

function openNode(node) {
  const detail = byId("detail"), hidden = node.size - node.entries.length;
  if (detail.hidden) returnTo = document.activeElement;
  detail.replaceChildren(
    html("button", { class: "back", click: closeNode }, words.back),
    html("h3", {}, dot(node), node.title),
    html("small", {}, node.path, node.private && ` · ${words.private}`),
    html("div", { class: "chips" }, ...(node.keywords ?? []).map((keyword) => html("span", {}, keyword))),
  );
  node.entries.forEach((entry, position) => {
    if (entry.under !== node.entries[position - 1]?.under) detail.append(html("h4", {}, entry.under));
    detail.append(showEntry(entry));
  });
  if (hidden || !node.size) detail.append(html("h4", {}, hidden ? words.more.replace("#", number(hidden)) : words.no_entries));
  [detail.hidden, byId("browse").hidden] = [false, true];
  detail.parentElement.scrollTop = 0;
  detail.focus({ preventScroll: true });
  highlight([node], "chosen");
}

function closeNode() {
  [byId("detail").hidden, byId("browse").hidden] = [true, false];
  returnTo?.focus();
  highlight([], "chosen");
}

function showItems(id, items, whenEmpty) {
  byId(id).replaceChildren(...(items.length ? items : [html("li", { class: "empty" }, whenEmpty)]));
}

function showColumns() {
  const titles = new Map(data.nodes.map((node) => [node.path, node.title]));
  const lead = (...parts) => parts.filter(Boolean).join(" · ");
  showItems("checkpoints", data.checkpoints.map((item) => html("li", {},
    html("small", {}, lead(item.name, item.date, item.stale && words.stale)),
    html("b", {}, words.next), item.next_step, item.done && html("small", {}, words.done, item.done))), words.no_checkpoints);
  showItems("demotions", data.demotions.map((item) =>
    html("li", {}, html("small", {}, lead(`→ ${titles.get(item.path)}`, item.date)), item.text)), words.no_demotions);
  showItems("findings", data.findings.map((item) => html("li", {},
    html("small", { class: item.severity }, lead(words[item.severity], item.place)),
    ...item.message.split("`").map((part, position) => (position % 2 ? html("code", {}, part) : part)))), words.no_findings);
  byId("verdict").append(data.findings.length ? words.unhealthy.replace("#", data.findings.length) : words.healthy);
  byId("verdict").classList.toggle("bad", data.findings.length > 0);
}

async function tryMessage(event) {
  event.preventDefault();
  const answer = byId("answer");
  try {
    const response = await fetch("/route", { method: "POST", body: byId("message").value });
    if (!response.ok) return answer.replaceChildren(await response.text());
    const route = await response.json();
    const summary = html("summary", {}, words.context.replace("#", number(route.context.length)));
    answer.replaceChildren(html("ul", {}, ...route.reasons.map((reason) => html("li", {}, reason))));
    if (route.context) answer.append(html("details", {}, summary, html("pre", {}, route.context)));
    const paths = [...route.domains, ...route.skills].map(({ path }) => path.replaceAll("\\", "/"));
    highlight(data.nodes.filter((node) => paths.some((path) => path.endsWith(`/${node.path}`))), "loaded");
  } catch {
    answer.replaceChildren(words.stopped);
  }
}

showLayers();
showList();
showColumns();
byId("try").hidden = !data.served;
byId("try").addEventListener("submit", tryMessage);
byId("filter").addEventListener("input", showList);
document.addEventListener("keydown", (event) => event.key === "Escape" && !byId("detail").hidden && closeNode());
