// Makes and undoes corrections. Each says which rule it expects to find, so that a request can be sent twice, and never
// overwrites what someone else has decided meanwhile.

import { byId, element } from "./elements.js";

const STORED = "linkwalk-undo-1"; // the number is the format's version
const undoable = JSON.parse(sessionStorage.getItem(STORED) ?? "[]"); // it outlives a reload and Back

export function effectOf({ action, name, entity, label }) {
  if (action === "pin") return `“${name}” always means ${label} (${entity})`;
  if (action === "ignore") return `“${name}” is never linked`;
  return `Nothing is linked to ${label} (${entity})${action === "block-branch" ? " or to anything below it" : ""}`;
}

// `call` sends a request to the server, and `refresh` links the shown text again.
export function corrections(call, refresh) {
  function show(refusal = "") {
    sessionStorage.setItem(STORED, JSON.stringify(undoable));
    byId("correction").textContent = undoable.at(-1)?.summary ?? "";
    byId("refusal").textContent = refusal;
    byId("undo").hidden = !undoable.length;
    byId("corrected").hidden = !undoable.length && !refusal;
  }

  async function change(kb, add, remove) {
    await call("correct", { kb, add, remove, if_unchanged: true });
    const summary = add.length ? `${effectOf(add[0])}, in every text of “${kb}”.` : `Removed from “${kb}”: ${effectOf(remove[0])}.`;
    undoable.push({ summary, request: { kb, add: remove, remove: add, if_unchanged: true } });
  }

  // An undo that the server refuses can never succeed, so it makes way for the one before.
  async function undo() {
    await call("correct", undoable.at(-1).request).catch((error) => {
      if (error.isFinal) undoable.pop();
      throw error;
    });
    undoable.pop();
  }

  // The button is off while its request is under way, so that a double click makes one correction.
  const acting = (work) => async ({ currentTarget: button }) => {
    button.disabled = true;
    const error = await work().catch((caught) => caught);
    show(error?.message);
    if (!error || error.isFinal) await refresh();
    button.disabled = false;
    byId(undoable.length ? "undo" : "result").focus({ preventScroll: true });
  };

  byId("undo").onclick = acting(undo);
  show();
  return function button(caption, kb, add, remove) {
    const onclick = acting(() => change(kb, add, remove));
    return element("button", { className: "correction", title: effectOf(add[0] ?? remove[0]), onclick }, caption);
  };
}
