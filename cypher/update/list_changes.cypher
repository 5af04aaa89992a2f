// Lists the nodes that an update has touched, and the names that lead to them, so that extracts can be patched.
UNWIND $ids AS id
MATCH (page) WHERE id(page) = id
CALL (page) {
  MATCH (name)-[:REDIRECTS_TO|DISAMBIGUATES|ANCHOR_OF*0..4]->(page) RETURN name
  UNION
  MATCH (page)-[:REDIRECTS_TO]->(name) RETURN name
}
WITH collect(DISTINCT id(name)) AS nodes
CREATE (:LinkwalkChange {generation: $id, revision: $revision, nodes: nodes})
RETURN nodes
