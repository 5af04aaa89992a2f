UNWIND $mentions AS row
MATCH (text) WHERE elementId(text) = row.node
MATCH (entity) WHERE elementId(entity) = row.entity
CREATE (text)-[:MENTIONS {
  linkwalk: $kb, property: $property, start: row.start, end: row.end, text: row.text, confidence: row.confidence
}]->(entity)
