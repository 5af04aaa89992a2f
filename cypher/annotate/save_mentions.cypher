// Neo4j reuses ids, so an entity must still have the name that it had when the run began.
CALL {
  UNWIND $removed AS id
  MATCH ()-[mention]->() WHERE elementId(mention) = id AND mention.linkwalk = $kb
  DELETE mention
}
CALL {
  UNWIND $kept AS row
  MATCH ()-[mention]->() WHERE elementId(mention) = row.relationship AND mention.linkwalk = $kb
  SET mention += row {.start, .end, .text, .confidence}
}
UNWIND $added AS row
MATCH (text) WHERE elementId(text) = row.node
MATCH (entity) WHERE elementId(entity) = row.entity AND (row.name IS NULL OR entity[row.name[0]] = row.name[1])
CREATE (text)-[:RELATIONSHIP {
  linkwalk: $kb, property: $property, start: row.start, end: row.end, text: row.text, confidence: row.confidence
}]->(entity)
