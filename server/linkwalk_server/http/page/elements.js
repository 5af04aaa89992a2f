// Builds the page's elements. Strings become text nodes, so nothing from a document or a knowledge base is read as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const row = (cells, tag = "td") => element("tr", {}, ...cells.map((cell) => element(tag, {}, ...[cell].flat())));

export function section(title, rows) {
  return rows.length ? [element("h3", {}, title), element("table", {}, ...rows.map((cells) => row(cells)))] : [];
}
