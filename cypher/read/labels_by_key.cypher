// For each key, the label of its page, and then that of the entity which the page redirects to.
UNWIND $values AS key
RETURN collect(COLLECT {
  MATCH (page:LinkwalkPages {key: key}) WHERE NOT page:LinkwalkAnchor
  RETURN [page.label] + COLLECT { MATCH (page)-[:REDIRECTS_TO*1..4]->(entity:LinkwalkEntity) RETURN entity.label LIMIT 1 }
})
