// The first pages, in the index's order, whose names begin with each prefix.
UNWIND $prefixes AS prefix
RETURN collect(COLLECT {
  MATCH (page:LinkwalkPages) WHERE page.name STARTS WITH prefix
  RETURN id(page) ORDER BY page.name LIMIT $limit
})
