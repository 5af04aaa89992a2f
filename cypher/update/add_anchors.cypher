// Rows are [text, key, entity, count]. Returns the number of texts that are new.
UNWIND $rows AS row
MATCH (entity) WHERE id(entity) = row[2]
CALL (row, entity) {
  MERGE (anchor:LinkwalkPages:LinkwalkAnchor {key: row[1]})
  WITH anchor, anchor.text IS NULL AS new
  MERGE (anchor)-[used:ANCHOR_OF]->(entity)
  SET anchor.text = row[0], anchor.count = coalesce(anchor.count, 0) + row[3], used.count = coalesce(used.count, 0) + row[3]
  RETURN new
}
RETURN sum(toInteger(new))
