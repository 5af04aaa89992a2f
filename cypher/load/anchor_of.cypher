UNWIND range(0, size($sources) - 1) AS i
MATCH (source) WHERE id(source) = $sources[i]
MATCH (target) WHERE id(target) = $targets[i]
CREATE (source)-[:ANCHOR_OF {count: $counts[i]}]->(target)
