UNWIND $pairs AS pair
MATCH (source) WHERE id(source) = pair[0]
MATCH (target) WHERE id(target) = pair[1]
MERGE (source)-[:DISAMBIGUATES]->(target)
