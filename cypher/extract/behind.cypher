// The entities behind each redirect or disambiguation page, as pages.cypher finds them.
UNWIND $ids AS id
MATCH (page) WHERE id(page) = id
RETURN collect(COLLECT {
  MATCH (page)-[:REDIRECTS_TO|DISAMBIGUATES*1..4]->(entity:LinkwalkEntity) RETURN DISTINCT id(entity)
})
