// linkwalk fills in the type and the properties.
UNWIND range(0, size($sources) - 1) AS i
MATCH (source) WHERE id(source) = $sources[i]
MATCH (target) WHERE id(target) = $targets[i]
CREATE (source)-[:TYPE {PROPERTIES}]->(target)
