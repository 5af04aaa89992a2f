import { corrections, effectOf } from "./corrections.js";
import { drawing } from "./drawing.js";
import { byId, element, row, section } from "./elements.js";
import { searchBox } from "./search.js";

const percent = (share) => `${Math.round(100 * share)}%`;
const SURE = 0.7;
const DRAWN_ENTITIES = 16;
const SHOWN_TYPES = 6;
const FIRST_ALTERNATIVES = 4; // the others show on request
const DESCRIPTION_CHARACTERS = 90;
const BAR_REMS = 5;
const TYPING_PAUSE_MS = 400;
let typing;
let latest = 0;
let shownKb = ""; // the knowledge base that the results on the page came from
let askedText = ""; // its links are on the page, or on their way
let canCorrect = false;
const correctionButton = corrections(call, linkAgain);

const isWebAddress = (uri) => /^https?:\/\//i.test(uri);

// An entity with no address of its own opens this server's preview, and shows its id, which tells namesakes apart.
// A link cannot carry the token, so with one the entity opens in the panel.
function named({ uri, label }) {
  const preview = `reconcile/preview?kb=${encodeURIComponent(shownKb)}&id=${encodeURIComponent(uri)}`;
  const link = element("a", { href: isWebAddress(uri) ? uri : preview, rel: "noreferrer", target: "_blank" }, label);
  if (isWebAddress(uri)) return [link];
  link.onclick = (event) => {
    if (!byId("token").value) return;
    event.preventDefault();
    showEntity(uri).catch(complain);
  };
  return [link, ` (${uri})`];
}

async function call(path, request) {
  const token = byId("token").value.trim();
  if (/[^\x21-\x7e]/.test(token)) throw new Error("That token is not accepted. Check it, and try again.");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`v1/${path}`, { method: "POST", headers, body: JSON.stringify(request) }).catch(() => {
    throw new Error("The server does not answer. Check that linkwalk serve is still running, and try again.");
  });
  if (response.status === 401) {
    byId("token-label").hidden = false;
    byId("token").focus();
    throw new Error(token ? "That token is not accepted. Check it, and try again." : "This server needs a token. Enter it above.");
  }
  const reply = await response.json().catch(() => ({ error: `The server answered with status ${response.status}.` }));
  if (reply.error) throw Object.assign(new Error(reply.error), { isFinal: [400, 404].includes(response.status) });
  return reply;
}

async function listKnowledgeBases() {
  const asked = new URLSearchParams(location.search).get("kb");
  const { names, default: usual, corrections: isWritable } = await call("knowledge-bases", {});
  canCorrect = isWritable;
  const isMissing = asked && !names.includes(asked);
  byId("kb").replaceChildren(...[...(isMissing ? [asked] : []), ...names].map((name) => new Option(name, name)));
  byId("kb").value = asked || usual || names[0];
  if (!names.length) throw new Error("There is no knowledge base yet. Run linkwalk demo, or loader import.");
  if (isMissing) throw new Error(`There is no knowledge base “${asked}”. Choose one from the list.`);
}

function bar(value, largest) {
  const node = element("span", { className: value < 0 ? "bar against" : "bar" });
  node.style.width = `${(BAR_REMS * Math.abs(value)) / largest}rem`;
  return [node, `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(1)}`];
}

function closeDetails() {
  const chosen = document.querySelector('.mention[aria-pressed="true"]');
  byId("details").hidden = true;
  chosen?.setAttribute("aria-pressed", "false");
  chosen?.focus();
}

function openPanel(title, ...parts) {
  const panel = byId("details");
  panel.replaceChildren(element("h2", {}, element("span", {}, ...title), element("button", { onclick: closeDetails }, "Close")), ...parts);
  panel.hidden = false;
  panel.scrollTop = 0;
  panel.focus({ preventScroll: true });
}

async function showEntity(uri) {
  const turn = latest;
  const [{ entity }] = (await call("entities", { kb: shownKb, uris: [uri] })).results;
  if (!entity) throw new Error(`The knowledge base no longer has ${uri}.`);
  if (turn === latest) openPanel([entity.label], element("small", {}, [uri, ...entity.types].join(" · ")), element("p", {}, entity.abstract));
}

// The text stays until the new links have come, so that the page keeps its height and the reader their place.
async function linkAgain() {
  if (!askedText) return;
  await link(++latest, askedText).catch(complain);
}

const offer = (caption, add, remove) => (canCorrect ? [correctionButton(caption, shownKb, add, remove)] : []);

function corrective({ text, uri, label }, nameRules) {
  if (!canCorrect) return [];
  const isIgnored = nameRules[0]?.action === "ignore";
  const ignore = isIgnored ? [] : offer("Ignore this name", [{ action: "ignore", name: nameRules[0]?.name ?? text }], nameRules);
  const block = uri && !nameRules.length ? offer("Block this entity", [{ action: "block", entity: uri, label }], []) : [];
  return [element("p", {}, ...ignore, ...block), element("small", {}, `A correction holds in every text of “${shownKb}”, for everyone.`)];
}

// The cells of an entity that a name can be pinned to.
function choice({ uri, label, abstract, description, types, confidence }, link, nameRules) {
  const about = abstract || description || types?.join(", ") || "";
  const brief = about.length > DESCRIPTION_CHARACTERS ? `${about.slice(0, DESCRIPTION_CHARACTERS - 1)}…` : about;
  const pin = { action: "pin", name: nameRules[0]?.name ?? link.text, entity: uri, label };
  const share = confidence === undefined ? "" : percent(confidence);
  return [[...named({ uri, label }), element("small", {}, brief)], [share, ...offer("Choose", [pin], nameRules)]];
}

// The ranked alternatives come first. A pinned or ignored name has none, so its candidates stand in for them.
function alternativesOf(link, { rules, entities }, nameRules) {
  const passedOver = [link.uri, ...rules.filter((rule) => !rule.name).map((rule) => rule.entity)];
  const merged = new Map(link.alternatives.map((alternative) => [alternative.uri, alternative]));
  for (const entity of entities) {
    if (!passedOver.includes(entity.uri)) merged.set(entity.uri, { ...entity, ...merged.get(entity.uri) });
  }
  const rows = [...merged.values()].map((entity) => choice(entity, link, nameRules));
  const parts = section("Alternatives", rows.slice(0, FIRST_ALTERNATIVES));
  const more = rows.slice(FIRST_ALTERNATIVES).map((cells) => row(cells));
  if (more.length) parts.push(element("details", {}, element("summary", {}, `${more.length} more`), element("table", {}, ...more)));
  return parts;
}

async function showDetails(link, mention) {
  for (const other of document.querySelectorAll(".mention")) other.ariaPressed = String(other === mention);
  const { note, path, reasons, supported_by: supporters, evidence: quotes } = link.explanation;
  const largest = Math.max(...Object.values(reasons).map(Math.abs));
  const lines = [link.description, note].filter(Boolean).map((line) => element("p", {}, line));
  const ruled = element("div", {});
  const alternatives = element("div", {}, ...alternativesOf(link, { rules: [], entities: [] }, []));
  openPanel(
    link.uri ? named(link) : ["No link"],
    element("small", {}, [`“${link.text}”`, link.uri && `${percent(link.confidence)} sure`, link.types.slice(0, SHOWN_TYPES).join(", ")].filter(Boolean).join(" · ")),
    ...lines,
    ruled,
    ...section(link.uri ? "Why" : "The best candidate", Object.entries(reasons).map(([reason, value]) => [reason, bar(value, largest)])),
    ...section("In the text", quotes.map((quote) => [quote])),
    ...section("Reached by", path.length > 1 ? [[path.join(" → ")]] : []),
    ...section("In the graph", supporters.map(({ evidence, text, label }) => [evidence + (text === label ? "" : ` (“${text}”)`)])),
    alternatives,
  );
  mention.scrollIntoView({ block: "nearest" });
  const choices = await call("choices", { kb: shownKb, name: link.text });
  const nameRules = choices.rules.filter((rule) => rule.name).slice(0, 1);
  const ruleRows = choices.rules.map((rule) => [effectOf(rule), offer("Remove", [], [rule])]);
  ruled.replaceChildren(...corrective(link, nameRules), ...section("Corrections", ruleRows));
  const box = searchBox((query) => call("search", { kb: shownKb, query }), (hit) => choice(hit, link, nameRules));
  alternatives.replaceChildren(...alternativesOf(link, choices, nameRules), box);
}

// A span, since a button cannot break across lines.
function marked(link) {
  const isUnsure = link.uri && link.confidence < SURE;
  const className = link.uri ? (isUnsure ? "mention unsure" : "mention") : "mention unlinked";
  const mention = element("span", { className, role: "button", tabIndex: 0, title: link.label ?? "No link" }, link.text);
  const caption = [link.label !== link.text && link.label, isUnsure && `${percent(link.confidence)}?`].filter(Boolean).join(" ");
  if (caption) mention.dataset.entity = caption;
  mention.onclick = () => showDetails(link, mention).catch((error) => byId("details").append(element("p", { className: "error" }, error.message)));
  mention.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    mention.click();
  };
  return mention;
}

function showText(text, links) {
  const points = Array.from(text); // offsets count code points, and JavaScript's strings do not
  const entities = new Map();
  const shown = document.createDocumentFragment();
  let end = 0;
  for (const link of links) {
    const mention = marked(link);
    shown.append(points.slice(end, link.start).join(""), mention);
    end = link.end;
    if (link.uri && !entities.has(link.uri)) entities.set(link.uri, { ...link, mention, count: 0 });
    const entity = entities.get(link.uri);
    if (entity) Object.assign(entity, { count: entity.count + 1, confidence: Math.max(entity.confidence, link.confidence) });
  }
  byId("result").replaceChildren(shown, points.slice(end).join(""));
  return [...entities.values()].sort((one, other) => other.count - one.count);
}

function download(entities) {
  const cell = (value) => `"${String(value).replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r\n])/, "'").replaceAll('"', '""')}"`;
  const rows = entities.map((one) => [one.uri, one.label, one.count, one.confidence.toFixed(3), one.types.join("|"), one.description]);
  const lines = [["uri", "label", "mentions", "confidence", "types", "description"], ...rows].map((cells) => `${cells.map(cell).join(",")}\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  element("a", { href, download: "entities.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function showEntities(entities, drawn, links) {
  const cells = (one) => [[...named(one), element("small", {}, one.types.slice(0, SHOWN_TYPES).join(", "))], one.count, percent(one.confidence)];
  byId("entities").hidden = !entities.length;
  byId("table").replaceChildren(row(["Entity", "Mentions", "Sure"], "th"), ...entities.map((one) => row(cells(one))));
  byId("download").onclick = () => download(entities);
  const which = drawn.length < entities.length ? `The ${drawn.length} most mentioned. ` : "";
  const caption = element("figcaption", {}, which + (links.length ? "A line is a link in the knowledge base." : "The knowledge base has no link among them."));
  const picture = drawing(drawn, links, byId("drawing").clientWidth, (entity) => entity.mention.click());
  byId("drawing").replaceChildren(...(drawn.length > 1 ? [picture, caption] : []));
}

async function link(turn, text) {
  if (!byId("kb").options.length) await listKnowledgeBases();
  const kb = byId("kb").value;
  const options = { preset: byId("preset").value, alternatives: FIRST_ALTERNATIVES, explain: true, details: true };
  const { document: linked } = await call("link", { kb, document: { text }, options });
  if (turn !== latest) return;
  shownKb = linked.kb;
  byId("details").hidden = true;
  const entities = showText(text, linked.mentions);
  const count = linked.mentions.filter((one) => one.uri).length;
  const time = Math.round(1000 * linked.timings.total);
  byId("about").textContent = `${linked.kb}, generation ${linked.generation}`;
  say(linked.mentions.length ? `${count} of ${linked.mentions.length} names linked in ${time} ms. Choose one for its reasons.` : "No names were found.");
  const drawn = entities.slice(0, DRAWN_ENTITIES);
  const { links } = await call("links-among", { kb, uris: drawn.map((one) => one.uri) });
  if (turn === latest) showEntities(entities, drawn, links);
}

const say = (textContent, className = "") => Object.assign(byId("status"), { textContent, className });

const complain = (error) => say(error.message, "error");

// Replies that are still on their way are dropped too.
function clearResults() {
  askedText = "";
  byId("result").replaceChildren();
  byId("about").textContent = "";
  byId("details").hidden = byId("entities").hidden = true;
  say("");
  return ++latest;
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  const turn = clearResults();
  say("Linking…");
  askedText = byId("text").value;
  link(turn, askedText).catch((error) => turn === latest && complain(error));
};
byId("kb").onchange = () => {
  history.replaceState(null, "", `?kb=${encodeURIComponent(byId("kb").value)}`);
  clearResults();
};
byId("token").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(() => byId("kb").options.length || listKnowledgeBases().then(() => byId("status").matches(".error") && say(""), complain), TYPING_PAUSE_MS);
};
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeDetails();
});
listKnowledgeBases().catch(complain);
