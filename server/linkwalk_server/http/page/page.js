"use strict";

const byId = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;
const SHOWN_PARTS = 7;
let latest = 0;

// Strings become text nodes, so nothing from a document or a knowledge base is read as HTML.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function entity({ uri, label }) {
  const isWebAddress = /^https?:\/\//i.test(uri);
  return isWebAddress ? element("a", { href: uri, rel: "noreferrer", target: "_blank" }, label) : `${label} (${uri})`;
}

function section(title, rows) {
  const cells = (row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell)));
  return rows.length ? [element("h3", {}, title), element("table", {}, ...rows.map(cells))] : [];
}

function showDetails(link, button) {
  for (const other of document.querySelectorAll(".mention")) other.ariaPressed = String(other === button);
  const why = link.explanation;
  const verdict = link.uri
    ? `“${link.text}”, with confidence ${percent(link.confidence)}`
    : why
      ? `The best candidate for “${link.text}” has confidence ${percent(link.confidence)}`
      : `No entity has a name like “${link.text}”`;
  const parts = Object.entries(why?.parts ?? {}).slice(0, SHOWN_PARTS);
  byId("details").replaceChildren(
    element("h2", {}, link.uri ? entity(link) : "No link"),
    element("p", {}, verdict),
    ...section("Reached by", why ? [[why.path.join(" → ")]] : []),
    ...section("Supported by", (why?.supported_by ?? []).map((one) => [`${one.text}: ${one.label}`, one.cosine.toFixed(2)])),
    ...section("Score", parts.map(([name, value]) => [name.replaceAll("_", " "), value.toFixed(2)])),
    ...section("Alternatives", link.alternatives.map((one) => [entity(one), percent(one.confidence)])),
  );
}

function showLinks(text, linked) {
  const points = Array.from(text); // offsets count code points, and JavaScript's strings do not
  const pieces = [];
  let end = 0;
  for (const link of linked.mentions) {
    const className = link.uri ? "mention" : "mention unlinked";
    const button = element("button", { className, title: link.label ?? "No link" }, link.text);
    button.onclick = () => showDetails(link, button);
    pieces.push(points.slice(end, link.start).join(""), button);
    end = link.end;
  }
  byId("result").replaceChildren(...pieces, points.slice(end).join(""));
  byId("about").textContent = `${linked.kb}, generation ${linked.generation}`;
  const count = linked.mentions.filter((link) => link.uri).length;
  const time = Math.round(1000 * linked.timings.total);
  return `${count} of ${linked.mentions.length} names linked in ${time} ms. Click one for its reasons.`;
}

async function post(text) {
  const headers = { "Content-Type": "application/json" };
  if (byId("token").value) headers.Authorization = `Bearer ${byId("token").value}`;
  const options = { preset: byId("preset").value, alternatives: 4, explain: true };
  const body = JSON.stringify({ kb: byId("kb").value.trim(), document: { text }, options });
  const response = await fetch("v1/link", { method: "POST", headers, body });
  if (response.status === 401) {
    byId("token-label").hidden = false;
    throw new Error("This server needs a valid token.");
  }
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply.document;
}

byId("form").onsubmit = async (event) => {
  event.preventDefault();
  const [turn, text, status] = [++latest, byId("text").value, byId("status")];
  Object.assign(status, { className: "", textContent: "Linking…" });
  byId("details").replaceChildren();
  byId("result").replaceChildren();
  try {
    const linked = await post(text);
    if (turn === latest) status.textContent = showLinks(text, linked);
  } catch (error) {
    if (turn === latest) Object.assign(status, { className: "error", textContent: error.message });
  }
};
