// A redirect has one target, so a new one replaces the old.
UNWIND $pairs AS pair
MATCH (source) WHERE id(source) = pair[0]
MATCH (target) WHERE id(target) = pair[1]
CALL (source) { MATCH (source)-[old:REDIRECTS_TO]->() DELETE old }
CREATE (source)-[:REDIRECTS_TO]->(target)
