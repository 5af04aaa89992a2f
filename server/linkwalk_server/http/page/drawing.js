// Draws entities on an ellipse, with linked ones side by side.

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 62;
const LABEL_CHARACTERS = 20;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function inOrder(entities, links) {
  const order = new Set();
  const visit = (uri) => {
    if (order.has(uri)) return;
    order.add(uri);
    for (const ends of links) if (ends.includes(uri)) ends.forEach(visit);
  };
  for (const { uri } of entities) visit(uri);
  return [...order];
}

export function drawing(entities, links, width, choose) {
  const height = 70 + 19 * entities.length;
  const places = new Map();
  // Rows of equal height, down the right side and up the left, so that no two labels collide.
  const rows = Math.max(Math.floor(entities.length / 2), 1);
  inOrder(entities, links).forEach((uri, number) => {
    const level = number <= rows ? number / rows : (entities.length - number) / (entities.length - rows);
    const across = Math.sqrt(1 - (2 * level - 1) ** 2) * (number <= rows ? 1 : -1);
    places.set(uri, { x: width / 2 + across * Math.min(width / 2 - MARGIN, height), y: 14 + level * (height - 44) });
  });
  const lines = links.map((ends) => ends.map((uri) => places.get(uri)))
    .map(([from, to]) => shape("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y }));
  const nodes = entities.map((entity) => {
    const { x, y } = places.get(entity.uri);
    const letters = Array.from(entity.label);
    const label = letters.length > LABEL_CHARACTERS ? `${letters.slice(0, LABEL_CHARACTERS - 1).join("")}…` : entity.label;
    const dot = shape("circle", { cx: x, cy: y, r: Math.min(4 + Math.sqrt(entity.count), 9) });
    const node = shape("g", { class: "node" }, shape("title", {}, entity.label), dot, shape("text", { x, y: y + 20 }, label));
    node.onclick = () => choose(entity);
    return node;
  });
  const about = { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The entities, and the links among them" };
  return shape("svg", about, ...lines, ...nodes);
}
