// The entities that each link text has pointed at, as [id, count], and how often it was used in all.
UNWIND $keys AS key
RETURN collect(COLLECT {
  MATCH (anchor:LinkwalkPages {key: key})-[used:ANCHOR_OF]->(entity)
  RETURN [id(entity), used.count, anchor.count] ORDER BY used.count DESC LIMIT $limit
})
