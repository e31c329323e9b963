// Where the parts of the page come from: the server, or the saved file itself.
const PAGE_SIZE = 100;
const token = takeToken();
const canEdit = Boolean(data.editable && token);
const ask = data.saved ? askFile : (part, fields = {}) => post("/part", { part, ...fields });

// It arrives in the address, and is kept out of any address that the user might pass on.
function takeToken() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const given = fields.get("token");
  fields.delete("token");
  if (given) history.replaceState(null, "", location.pathname + (String(fields) && `#${fields}`));
  try {
    if (given) localStorage.setItem("token", given);
    return localStorage.getItem("token");
  } catch {
    return given; // storage is switched off
  }
}

async function post(path, fields) {
  const headers = { "X-Grid-Token": token ?? "" };
  const response = await fetch(path, { method: "POST", body: JSON.stringify(fields), headers }).catch(() => {
    throw new Error(words.stopped);
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function askFile(part, fields = {}) {
  if (part === "search") return { notes: searchFile(fields.q), bare: [] };
  const whole = part === "file" ? data.saved.files[fields.path] : data.saved[part];
  if (!whole) throw new Error(words.not_here);
  if (!whole.notes) return whole;
  const at = whole.notes.findIndex((note) => holdsLine(note, fields.line));
  const page = at < 0 ? Number(fields.page) || 0 : Math.floor(at / PAGE_SIZE);
  return { ...whole, page, notes: whole.notes.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE) };
}

const holdsLine = (note, line) => note.line <= Number(line) && Number(line) <= note.end;

// With no server there is no engine, so a note must hold each word as it was typed.
function searchFile(query) {
  const plain = (text) => text.normalize("NFKC").toLowerCase();
  const wanted = plain(query).split(/\s+/).filter(Boolean);
  return Object.values(data.saved.files).flatMap((file) => file.notes).filter((note) => {
    const text = plain([note.text, note.date, note.topic, ...(note.headings ?? []), ...(note.cues ?? [])].join(" "));
    return wanted.every((word) => text.includes(word));
  });
}
