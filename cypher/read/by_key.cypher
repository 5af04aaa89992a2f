// The entity, if any, that each key names or redirects to.
UNWIND $keys AS key
RETURN collect(COLLECT {
  MATCH (:LinkwalkPages {key: key})-[:REDIRECTS_TO*0..4]->(entity:LinkwalkEntity)
  RETURN id(entity) LIMIT 1
})
