// linkwalk fills in the labels and the properties, as in create_nodes.cypher.
UNWIND range(0, size($ids) - 1) AS i
MATCH (node) WHERE id(node) = $ids[i]
SET node:LABELS, node = {PROPERTIES}
