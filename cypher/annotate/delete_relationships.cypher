// Neo4j reuses ids, so each is checked again.
UNWIND $ids AS id
MATCH ()-[mention]->() WHERE elementId(mention) = id AND mention.linkwalk = $kb
DELETE mention
