// Gives each node an x and a y. `links` are pairs of nodes. Every node has a honeycomb cell to itself, so
// none can overlap, and nodes trade cells until linked ones are near each other (simulated annealing).
async function placeNodes(nodes, links) {
  const CELL = 118; // page units between neighbouring cells: room for a circle and its label
  const CROWDING = 0.2; // the cost of a node next door, in cells of link length; it keeps groups apart
  const WORK_PER_NODE = 40_000, MOST_WORK = 6_000_000, WORK_BETWEEN_PAUSES = 60_000, LAST_HEAT = 0.03;
  const random = seededRandom();
  const cells = honeycomb(Math.floor(nodes.length * 1.35) + 3);
  const pieces = new Map(nodes.map((node, number) => [node, { cell: cells[number], linked: [] }]));
  for (const piece of pieces.values()) piece.cell.piece = piece;
  for (const [a, b] of links) {
    pieces.get(a).linked.push(pieces.get(b));
    pieces.get(b).linked.push(pieces.get(a));
  }

  function cost({ piece, around, x, y }) {
    if (!piece) return 0;
    let total = 0;
    for (const { cell } of piece.linked) total += Math.sqrt((cell.x - x) ** 2 + (cell.y - y) ** 2);
    for (const cell of around) if (cell.piece) total += CROWDING;
    return total;
  }

  function swap(first, second) {
    [first.piece, second.piece] = [second.piece, first.piece];
    if (first.piece) first.piece.cell = first;
    if (second.piece) second.piece.cell = second;
  }

  // Work is counted in links and cells looked at, not in moves, so that a dense graph takes no longer.
  const budget = Math.min(WORK_PER_NODE * nodes.length, MOST_WORK);
  const all = [...pieces.values()], firstHeat = Math.sqrt(nodes.length) / 4;
  const pick = (list) => list[Math.floor(random() * list.length)];
  for (let work = 0, pauseAt = WORK_BETWEEN_PAUSES; work < budget; ) {
    if (work > pauseAt) {
      pauseAt += WORK_BETWEEN_PAUSES;
      await new Promise((resume) => setTimeout(resume)); // so that the page answers keys and clicks meanwhile
    }
    // While it is hot, a move for the worse may stay, which lets a tangle come undone.
    const heat = firstHeat * (LAST_HEAT / firstHeat) ** (work / budget);
    const { cell: from, linked } = pick(all);
    // A cell near a linked node is the likeliest to be better.
    const near = linked.length > 0 && random() < 0.5 ? pick(linked).cell : from;
    const to = pick(pick(near.around).around);
    work += to.around.length + linked.length + (to.piece?.linked.length ?? 0);
    const before = cost(from) + cost(to);
    swap(from, to);
    if (cost(from) + cost(to) - before > -heat * Math.log(random())) swap(from, to);
  }
  for (const [node, { cell }] of pieces) [node.x, node.y] = [Math.round(cell.x * CELL), Math.round(cell.y * CELL)];
}

// An oval of cells about one unit apart, wider than tall like the frame. Each knows the cells around it.
function honeycomb(count) {
  const ASPECT = 1.6, ROW_HEIGHT = 0.82, NEXT_DOOR = 1.35;
  const reach = Math.ceil(Math.sqrt(count)), grid = [];
  for (let row = -reach; row <= reach; row++) {
    for (let column = -reach; column <= reach; column++) {
      // The slight twist keeps a link from hiding behind a third node.
      const x = column + (row & 1) / 2 + Math.sin(7 * row + 3 * column) / 20;
      const y = row * ROW_HEIGHT + Math.sin(5 * column + 2 * row) / 16;
      grid.push({ x, y, piece: null, around: [] });
    }
  }
  const fromCentre = ({ x, y }) => (x / ASPECT) ** 2 + y ** 2;
  const cells = grid.sort((a, b) => fromCentre(a) - fromCentre(b)).slice(0, count);
  const areNextDoor = (a, b) => a !== b && (a.x - b.x) ** 2 + (a.y - b.y) ** 2 < NEXT_DOOR ** 2;
  for (const cell of cells) cell.around = cells.filter((other) => areNextDoor(cell, other));
  return cells;
}

// Math.random takes no seed, and the same tree should look the same on each load. This is Park and Miller's.
function seededRandom() {
  let state = 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}
