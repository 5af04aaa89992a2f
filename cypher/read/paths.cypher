// The labels along the redirects and disambiguation links from each page to its entity.
UNWIND $pairs AS pair
RETURN collect(COLLECT {
  MATCH (page) WHERE id(page) = pair[0]
  MATCH path = (page)-[:REDIRECTS_TO|DISAMBIGUATES*0..4]->(entity) WHERE id(entity) = pair[1]
  RETURN [step IN nodes(path) | step.label] ORDER BY length(path) LIMIT 1
})
