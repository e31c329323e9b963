// Shows what the address names, and follows the files.
const VIEWS = { file: fileView, search: searchView, demoted: demotedView, health: healthView, changes: changesView, guest: guestView };
const POLL_MILLISECONDS = 1500;
const BREATH_MILLISECONDS = 400; // before slow work starts, so that a first click has the machine to itself
const soon = (work) => new Promise((resume) => setTimeout(resume, data.saved ? 0 : BREATH_MILLISECONDS)).then(work);
let drawing = 0; // an answer that comes after a later question is dropped
let version = "";
const scrolled = new Map(); // by address, for the Back button
let isGoingBack = false, hasMoved = false;

function currentAddress() {
  const fields = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const view = fields.file ? "file" : fields.q ? "search" : fields.view;
  return { ...fields, view: Object.hasOwn(VIEWS, view) || view === "files" ? view : "overview" };
}

function markCurrent() {
  const { view, file } = currentAddress();
  for (const each of document.querySelectorAll("#tabs a, #list li a")) {
    const isCurrent = each.dataset.view === view || each.getAttribute("href") === address({ file });
    each.ariaCurrent = isCurrent ? "page" : null;
  }
}

// What can be shown of an address before any answer has come.
function arrive() {
  const fields = currentAddress(), isOverview = !VIEWS[fields.view];
  document.body.dataset.view = fields.view;
  [byId("query").value, byId("message").value] = [fields.q ?? "", fields.try ?? ""];
  [byId("overview").hidden, byId("pane").hidden] = [!isOverview, isOverview];
  show(byId("pane"), empty(words.loading));
  markCurrent();
}

async function showView(isNew) {
  const fields = currentAddress(), turn = ++drawing, isCurrent = () => turn === drawing, pane = byId("pane");
  const isOverview = !VIEWS[fields.view];
  try {
    if (isOverview) {
      await Promise.all([!data.saved && showTrial(fields.try ?? "", isCurrent), showRecentDemotions()]);
      if (isNew && isCurrent()) settle(byId(document.activeElement.id === "message" ? "message" : "main"));
      if (!data.saved) soon(showNews).catch((error) => show(byId("week"), problem(error.message)));
      soon(showGraph).catch((error) => (byId("drawing").textContent = error.message));
    } else {
      const content = await VIEWS[fields.view](fields);
      if (isCurrent()) showInPane(content, fields.line, isNew);
    }
  } catch (error) {
    if (isCurrent()) show(isOverview ? byId("answer") : pane, problem(error.message));
  }
}

function showInPane(content, line, isNew) {
  const pane = byId("pane"), focused = pane.contains(document.activeElement) && document.activeElement.closest("[data-line], h2");
  show(pane, content);
  const at = (number) => Number(number) > 0 && pane.querySelector(`[data-line="${Number(number)}"]`);
  if (at(line)) at(line).classList.add("wanted");
  if (isNew) settle(at(line) || pane.querySelector("h2"), Boolean(at(line)));
  else if (focused) focusOn((at(focused.dataset.line) || pane).querySelector("button.edit, h2") ?? pane);
}

function focusOn(element) {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

// Keyboard and screen go to what was opened, or back to where they were.
function settle(element, isCentred = false) {
  if (hasMoved) focusOn(element);
  if (isGoingBack && scrolled.has(location.hash)) scrollTo(0, scrolled.get(location.hash));
  else if (isCentred) element.scrollIntoView({ block: "center" });
  else scrollTo(0, 0);
}

async function showVerdict() {
  const faults = (await ask("health")).findings.filter((finding) => finding.severity !== "advice").length;
  byId("verdict").textContent = faults > 0 ? counted(words.unhealthy, faults) : isUnplugged ? words.unplugged : words.healthy;
  byId("verdict").className = faults > 0 || isUnplugged ? "bad" : "good";
}

async function refresh(isNew = false) {
  const summary = await ask("summary");
  version = summary.version;
  showSummary(summary);
  const shown = showView(isNew);
  // Health waits for what the user came to read, unless it is what they came to read.
  shown.then(() => soon(showVerdict)).catch((error) => (byId("verdict").textContent = error.message));
  if (currentAddress().view !== "health") await shown;
}

async function follow() {
  try {
    if (!document.hidden && (await ask("version")).version !== version) await refresh();
    show(byId("notice"));
  } catch (error) {
    show(byId("notice"), problem(error.message));
  }
  setTimeout(follow, POLL_MILLISECONDS);
}

function goOnSubmit(form, field, input) {
  byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    const next = address({ [field]: byId(input).value.trim() });
    if (next === location.hash) showView(false);
    else location.hash = next;
  });
}

for (const element of document.querySelectorAll(".served")) element.hidden = Boolean(data.saved);
byId("read-only").hidden = Boolean(data.saved) || canEdit;
goOnSubmit("search", "q", "query");
goOnSubmit("try-form", "try", "message");
byId("filter").addEventListener("input", showList);
byId("skip").addEventListener("click", (event) => (event.preventDefault(), focusOn(byId("main"))));
byId("new-subject").hidden = !canEdit;
byId("new-subject").addEventListener("click", () => openSubject());
if (data.saved) show(byId("notice"), empty(dated(data.saved.saved.with_private ? words.saved_whole : words.saved_public, data.saved.saved.day)));
history.scrollRestoration = "manual";
history.replaceState("visited", "");
addEventListener("hashchange", (event) => {
  scrolled.set(new URL(event.oldURL).hash, scrollY);
  [isGoingBack, hasMoved] = [history.state === "visited", true];
  history.replaceState("visited", "");
  if (location.hash.includes("token=")) return location.reload(); // the address of a new run was pasted
  arrive();
  showView(true);
});
arrive();
refresh(true)
  .catch((error) => ((version = ""), show(byId("notice"), problem(error.message))))
  .then(() => data.saved || setTimeout(follow, POLL_MILLISECONDS));
