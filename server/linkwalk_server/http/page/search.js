// A box that finds any entity as its name is typed.

import { element, row } from "./elements.js";

const TYPING_PAUSE_MS = 150;
const SEARCH_CHARACTERS = 500;

// `find` sends the words to the server, and `cellsOf` makes a table's cells of one hit.
export function searchBox(find, cellsOf) {
  const results = element("div", { className: "hits", ariaLive: "polite" });
  const input = element("input", { type: "search", ariaLabel: "Search for another entity", placeholder: "Search for another entity", maxLength: SEARCH_CHARACTERS });
  let typing;

  async function show(query) {
    const shown = await find(query).then(
      ({ hits }) => (hits.length ? element("table", {}, ...hits.map((hit) => row(cellsOf(hit)))) : query.trim() && "No entity has those words."),
      (error) => element("p", { className: "error" }, error.message),
    );
    if (query === input.value) results.replaceChildren(shown); // a reply to earlier words is dropped
  }

  input.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => show(input.value), TYPING_PAUSE_MS);
  };
  return element("div", { role: "search" }, input, results);
}
