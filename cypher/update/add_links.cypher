UNWIND $pairs AS pair
MATCH (source) WHERE id(source) = pair[0]
MATCH (target) WHERE id(target) = pair[1] AND NOT EXISTS { (source)-[:LINKS_TO]-(target) }
CREATE (source)-[:LINKS_TO]->(target)
RETURN count(*)
