// Finds a place for each node, and gives a function that draws them.
async function arrangeGraph({ nodes, edges }, onChoose) {
  const MOST_DRAWN = 1500; // past that, the smallest nodes are only listed
  const copies = nodes.map((node) => ({ ...node }));
  const kept = new Set([...copies].sort((a, b) => b.size - a.size).slice(0, MOST_DRAWN));
  const drawn = copies.filter((node) => kept.has(node));
  const links = edges.map(([first, second, kind]) => [copies[first], copies[second], kind])
    .filter(([a, b]) => kept.has(a) && kept.has(b));
  await placeNodes(drawn, links);
  return () => drawGraph(drawn, links, onChoose);
}

// Handles panning, zooming and labels. It gives a function that lights up the nodes with some paths.
function drawGraph(drawn, links, onChoose) {
  const LABEL_PIXELS = 13, LARGEST_SCALE = 1.5, CROWD = 60;
  const frame = byId("graph").cloneNode(); // without the nodes and listeners of an earlier drawing
  byId("graph").replaceWith(frame);
  const largest = Math.max(4, ...drawn.map((node) => node.size));
  const layers = { edges: svg("g"), nodes: svg("g"), labels: svg("g") };
  const world = svg("g", {}, ...Object.values(layers));
  const view = { x: 0, y: 0, scale: 1 };
  let near = new Set();
  let dragged = 0;

  for (const [a, b, kind] of links) layers.edges.append(svg("line", { class: `edge ${kind}`, x1: a.x, y1: a.y, x2: b.x, y2: b.y }));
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
    const [width, height] = [frame.clientWidth, frame.clientHeight];
    if (!width) return; // another screen is showing
    frame.classList.remove("zoomed");
    view.scale = Math.min(LARGEST_SCALE, (width - 60) / (right - left + 110), (height - 40) / (bottom - top + 90));
    view.x = width / 2 - ((left + right) / 2) * view.scale;
    view.y = height / 2 - ((top + bottom) / 2) * view.scale;
    render();
  }

  function zoom(factor, x = frame.clientWidth / 2, y = frame.clientHeight / 2) {
    const step = Math.min(3, Math.max(0.03, view.scale * factor)) / view.scale;
    Object.assign(view, { x: x - (x - view.x) * step, y: y - (y - view.y) * step, scale: view.scale * step });
    frame.classList.add("zoomed");
    render();
  }

  function pan(x, y) {
    Object.assign(view, { x: view.x + x, y: view.y + y });
    render();
  }

  function highlight(paths) {
    near = new Set(drawn.filter((node) => paths.includes(node.path)));
    frame.classList.toggle("focused", near.size > 0);
    for (const node of drawn) {
      for (const part of [node.mark, node.label]) part.classList.toggle("loaded", near.has(node));
    }
    render();
  }

  const keys = {
    ArrowLeft: () => pan(60, 0), ArrowRight: () => pan(-60, 0), ArrowUp: () => pan(0, 60), ArrowDown: () => pan(0, -60),
    "+": () => zoom(1.4), "=": () => zoom(1.4), "-": () => zoom(1 / 1.4), 0: fit,
  };
  fill(frame, {
    pointerdown: () => (dragged = 0),
    pointermove: (event) => {
      // A finger scrolls the page, until the user has zoomed in.
      if (!event.buttons || (event.pointerType === "touch" && !frame.classList.contains("zoomed"))) return;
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
  byId("zoom-in").onclick = keys["+"];
  byId("zoom-out").onclick = keys["-"];
  byId("zoom-fit").onclick = fit;
  fit();
  new ResizeObserver(fit).observe(frame);
  return highlight;
}
