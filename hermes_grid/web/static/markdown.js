// Draws the markdown of a note. It makes only elements of its own, so the text can never become markup.
// A lone star or backslash, as in 120*60*30 or \\nas\photos, stays as it was typed.
const INLINE = new RegExp([
  /`(?<code>[^`\n]+)`/,
  /\*\*(?<strong>[^\s*](?:[^\n]*?[^\s*])?)\*\*/,
  /~~(?<del>[^~\n]+)~~/,
  /(?<![\p{L}\p{N}*\\\/])\*(?<em>[\p{L}\p{N}][^*\n]*?)(?<!\s)\*(?![\p{L}\p{N}*])/u,
  /\[\[(?<name>[^\[\]|#\n]+)(?:#[^\[\]|\n]*)?(?:\|(?<alias>[^\[\]\n]+))?\]\]/,
  /\[(?<label>[^\[\]\n]+)\]\((?<target>[^\s()]+)\)/,
  /(?<web>https?:\/\/[!#-&*-;=?-Z_a-z~]*[\w\/#=])/,
  /(?<path>(?:knowledge|projects|memories)\/[\p{L}\p{N}_.\/\-]+\.md)(?::(?<line>\d+))?/u,
  /(?<=^|\n)(?<lead> *(?:[\-*] )?)\[(?<tick>[ xX])\] /,
].map((part) => part.source).join("|"), "gu");
const LATER = /^ *(?:Later ?\(|后来（)([^)）\n]{4,12})[)）][:：] ?/m;

const outside = (href, ...children) => html("a", { href, target: "_blank", rel: "noopener noreferrer" }, ...children);

function fileNamed(name) {
  const wanted = name.trim().replace(/^\.\//, "").replace(/\.md$/, "").toLowerCase();
  const isIt = (file) => `/${file.path}`.toLowerCase().replace(/(\/readme)?\.md$/, "").endsWith(`/${wanted.replace(/\/readme$/, "")}`);
  const all = [...files.values()];
  return all.find(isIt) ?? all.find((file) => file.title.toLowerCase() === wanted);
}

function inlineElement({ code, strong, del, em, name, alias, label, target, web, path, line, lead, tick }) {
  if (code) return html("code", {}, code);
  if (strong || del || em) return html(strong ? "strong" : del ? "del" : "em", {}, inline(strong ?? del ?? em));
  if (tick) return [lead.replace(/[-*] $/, ""), html("input", { type: "checkbox", disabled: true, checked: tick !== " " }), " "];
  if (web || /^(https?|mailto):/i.test(target ?? "")) return outside(web ?? target, label ?? web);
  const file = path ? files.get(path) : fileNamed(name ?? target.split("#")[0]);
  return file && link({ file: file.path, ...(line && { line }) }, alias ?? label ?? file.title);
}

function inline(text) {
  const parts = [];
  let at = 0;
  for (const found of text.matchAll(INLINE)) {
    parts.push(text.slice(at, found.index), inlineElement(found.groups) || found[0]);
    at = found.index + found[0].length;
  }
  return [...parts, text.slice(at)].flat();
}

// The text as it was saved, with each correction below it.
function markdown(text) {
  const [first, ...later] = text.split(LATER);
  const corrections = later.flatMap((day, at) => (at % 2 ? [] : [
    html("span", { class: "later" }, html("b", {}, words.corrected_on.replace("#", day)), " ", withFences(later[at + 1].trim())),
  ]));
  return [...withFences(later.length > 0 ? first.trimEnd() : first), ...corrections];
}

function withFences(text) {
  const pieces = text.split(/^ *```.*\n([^]*?)\n *``` *$\n?/m);
  const prose = (piece) => inline(piece.replace(/^( *)[-*] (?!\[[ xX]\] )/gm, "$1• "));
  return pieces.flatMap((piece, at) => (at % 2 ? [html("code", { class: "block" }, piece)] : prose(piece)));
}
