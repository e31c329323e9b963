
// Draws the nodes, and handles panning, zooming and labels.
function drawGraph(onChoose) {
  const LABEL_PIXELS = 13, LARGEST_SCALE = 1.5, CROWD = 60, LEGEND_PIXELS = 36, MOST_DRAWN = 1500;
  const frame = byId("graph");
  // Past what can be drawn, the smallest nodes are only listed.
  const kept = new Set([...data.nodes].sort((a, b) => b.size - a.size).slice(0, MOST_DRAWN));
  const drawn = data.nodes.filter((node) => kept.has(node));
  const links = data.edges.map(([first, second, kind]) => [data.nodes[first], data.nodes[second], kind])
    .filter(([a, b]) => kept.has(a) && kept.has(b));
  placeNodes(drawn, links);
  const largest = Math.max(4, ...drawn.map((node) => node.size));
  const layers = { edges: svg("g"), nodes: svg("g"), labels: svg("g") };
  const world = svg("g", {}, ...Object.values(layers));
  const view = { x: 0, y: 0, scale: 1 };
  let near = new Set();
  let dragged = 0;

  const lines = links.map(([a, b, kind]) => {
    const line = svg("line", { class: `edge ${kind}`, x1: a.x, y1: a.y, x2: b.x, y2: b.y });
    return { a, b, line: layers.edges.appendChild(line) };
  });
  for (const node of drawn) {
    const r = (node.radius = (node.kind === "domain" ? 11 : 7) + (node.kind === "domain" ? 17 : 9) * Math.sqrt(node.size / largest));
    const square = { class: "shape", x: -r, y: -r, width: 2 * r, height: 2 * r, rx: 4 };
    const shape = node.kind === "domain" ? svg("circle", { class: "shape", r })
      : svg("rect", node.kind === "skill" ? { ...square, transform: "rotate(45) scale(0.8)" } : square);
    node.mark = layers.nodes.appendChild(svg("g", {
      class: `node ${node.kind}`, transform: `translate(${node.x} ${node.y})`, role: "button", "aria-label": node.title,
      // In a crowd, the list beside the graph is the way in by keyboard.
      tabindex: drawn.length > CROWD ? -1 : 0,
      click: () => dragged < 5 && onChoose(node),
      keydown: (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), onChoose(node)),
    }, shape, svg("title", {}, node.title)));
    const letters = [...node.title];
    const text = letters.length > 22 ? letters.slice(0, 21).join("") + "…" : node.title;
    node.labelEms = [...text].reduce((sum, letter) => sum + (letter > "\u2e80" ? 1 : 0.56), 0.6);
    node.label = layers.labels.appendChild(svg("text", { class: "label", x: node.x, y: node.y + r, dy: "1.2em" }, text));
  }
  frame.append(world);
  frame.classList.toggle("crowded", drawn.length > CROWD);

  // Labels keep their size on screen. Where two would collide, the more important node keeps its own.
  function render() {
    world.setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.scale})`);
    layers.labels.setAttribute("font-size", LABEL_PIXELS / view.scale);
    const taken = [], gap = view.scale < 0.45 ? 4.5 : 1.2;
    const isQuiet = near.size > 0 && view.scale < 0.45;
    for (const node of [...drawn].sort((a, b) => near.has(b) - near.has(a) || b.size - a.size)) {
      const x = node.x * view.scale + view.x, y = (node.y + node.radius) * view.scale + view.y;
      const half = (node.labelEms * LABEL_PIXELS) / 2, reach = near.has(node) ? 1.2 : gap;
      const isShown = x > 0 && x < frame.clientWidth && y > 0 && y < frame.clientHeight && (near.has(node) || !isQuiet)
        && taken.every((other) => Math.abs(other.x - x) > other.half + half + reach * 6 - 7 || Math.abs(other.y - y) > LABEL_PIXELS * reach);
      if (isShown) taken.push({ x, y, half });
      node.label.style.display = isShown ? "" : "none";
    }
  }

  function fit() {
    const span = (axis) => [Math.min(0, ...drawn.map((n) => n[axis])), Math.max(0, ...drawn.map((n) => n[axis]))];
    const [[left, right], [top, bottom]] = [span("x"), span("y")];
    const [width, height] = [frame.clientWidth, frame.clientHeight - LEGEND_PIXELS];
    view.scale = Math.min(LARGEST_SCALE, (width - 60) / (right - left + 110), (height - 40) / (bottom - top + 90));
    view.x = width / 2 - ((left + right) / 2) * view.scale;
    view.y = height / 2 - ((top + bottom) / 2) * view.scale;
    render();
  }

  function zoom(factor, x = frame.clientWidth / 2, y = frame.clientHeight / 2) {
    const step = Math.min(3, Math.max(0.03, view.scale * factor)) / view.scale;
    Object.assign(view, { x: x - (x - view.x) * step, y: y - (y - view.y) * step, scale: view.scale * step });
    render();
  }

  function pan(x, y) {
    Object.assign(view, { x: view.x + x, y: view.y + y });
    render();
  }

  // Bring some nodes forward: a chosen one with its neighbours, or those that a message loads.
  function highlight(nodes, name) {
    const touching = lines.filter(({ a, b }) => name === "chosen" && (nodes.includes(a) || nodes.includes(b)));
    near = new Set([...nodes, ...touching.flatMap(({ a, b }) => [a, b])]);
    frame.classList.toggle("focused", near.size > 0);
    for (const each of lines) each.line.classList.toggle("near", touching.includes(each));
    for (const node of drawn) {
      for (const kind of ["chosen", "loaded"]) node.mark.classList.toggle(kind, kind === name && nodes.includes(node));
      for (const part of [node.mark, node.label]) part.classList.toggle("near", near.has(node));
    }
    const first = nodes.find((node) => "x" in node);
    const [x, y] = first ? [first.x * view.scale + view.x, first.y * view.scale + view.y] : [0, 0];
    const isOutside = x < 0 || y < 0 || x > frame.clientWidth || y > frame.clientHeight;
    if (isOutside) pan(frame.clientWidth / 2 - x, frame.clientHeight / 2 - y);
    else render();
  }

  const keys = {
    ArrowLeft: () => pan(60, 0), ArrowRight: () => pan(-60, 0), ArrowUp: () => pan(0, 60), ArrowDown: () => pan(0, -60),
    "+": () => zoom(1.4), "=": () => zoom(1.4), "-": () => zoom(1 / 1.4), 0: fit,
  };
  fill(frame, {
    pointerdown: () => (dragged = 0),
    pointermove: (event) => {
      if (!event.buttons) return;
      dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
      pan(event.movementX, event.movementY);
    },
    wheel: (event) => {
      if (!event.ctrlKey && !frame.contains(document.activeElement)) return; // let the page scroll past
      event.preventDefault();
      const box = frame.getBoundingClientRect();
      zoom(Math.exp(-event.deltaY / 400), event.clientX - box.left, event.clientY - box.top);
    },
    keydown: (event) => keys[event.key] && (event.preventDefault(), keys[event.key]()),
  }, []);
  byId("zoom-in").addEventListener("click", keys["+"]);
  byId("zoom-out").addEventListener("click", keys["-"]);
  byId("zoom-fit").addEventListener("click", fit);
  new ResizeObserver(fit).observe(frame);
  return highlight;
}
