// The entity, if any, that each key names or redirects to, as in propagate.cypher.
UNWIND $keys AS key
RETURN collect(COLLECT {
  MATCH (page:LinkwalkPages {key: key})-[:REDIRECTS_TO*0..4]->(entity:LinkwalkEntity)
  RETURN [id(page), id(entity), entity.label, entity.name, entity.pagerank] LIMIT 1
})
