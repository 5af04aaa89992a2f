// A relationship cannot change its type, so it is made again with all its properties.
UNWIND $ids AS id
MATCH (text)-[old]->(entity) WHERE elementId(old) = id AND old.linkwalk = $kb
CREATE (text)-[new:RELATIONSHIP]->(entity) SET new = properties(old)
DELETE old
