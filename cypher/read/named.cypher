// The pages that have exactly each name, as [id, pagerank]: lists first, then by rank.
// A redirect counts as an entity of average rank, so that many of them cannot crowd out a famous one.
UNWIND $names AS name
RETURN collect(COLLECT {
  MATCH (page:LinkwalkPages {name: name})
  RETURN [id(page), page.pagerank] ORDER BY page:LinkwalkDisambiguation DESC, coalesce(page.pagerank, 1) DESC LIMIT $limit
})
