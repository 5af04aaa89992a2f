// Neo4j reuses ids, so each is checked again.
UNWIND $ids AS id
MATCH (node) WHERE elementId(node) = id AND (node:LinkwalkAnnotated OR node:LinkwalkResource)
  AND node.kb = $kb AND NOT (node)--()
DELETE node
