// Each node's labels, and the values of the properties that are named.
UNWIND $ids AS id
MATCH (node) WHERE id(node) = id
RETURN labels(node), [name IN $names | node[name]]
