// Neo4j reuses the ids of deleted nodes in any order, so they are sorted before it is settled which node has which.
UNWIND range(1, $count) AS i
CREATE (node:LinkwalkPages)
RETURN collect(id(node))
