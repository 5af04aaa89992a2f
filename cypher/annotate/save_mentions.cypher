// Neo4j reuses ids, so an entity must still have the name that it had when the run began.
UNWIND $mentions AS row
MATCH (text) WHERE elementId(text) = row.node
MATCH (entity) WHERE elementId(entity) = row.entity AND (row.name IS NULL OR entity[row.name[0]] = row.name[1])
CREATE (text)-[:MENTIONS {
  linkwalk: $kb, property: $property, start: row.start, end: row.end, text: row.text, confidence: row.confidence
}]->(entity)
