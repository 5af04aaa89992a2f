// The pages that have exactly each name, as [id, pagerank]: redirects and lists, then entities by rank.
UNWIND $names AS name
RETURN collect(COLLECT {
  MATCH (page:LinkwalkPages {name: name})
  RETURN [id(page), page.pagerank] ORDER BY page.pagerank DESC LIMIT $limit
})
