// For each name, the pages that have it and an id, as [uri, label].
UNWIND $values AS name
RETURN collect(COLLECT {
  MATCH (page:LinkwalkPages {name: name}) WHERE page.uri IS NOT NULL
  RETURN [page.uri, page.label]
})
