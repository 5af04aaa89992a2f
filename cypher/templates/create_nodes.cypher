// linkwalk fills in the labels and the properties. Values come as a list for each property, which travels and unpacks
// faster than a map for each node. Ids come back in the same order.
UNWIND range(0, $count - 1) AS i
CREATE (node:LABELS {PROPERTIES})
RETURN collect(id(node))
