// `linkwalk` names the knowledge base, and `update` the kept update that made the merge.
UNWIND $pairs AS pair
MATCH (duplicate) WHERE elementId(duplicate) = pair[0]
MATCH (kept) WHERE elementId(kept) = pair[1] AND kept <> duplicate
MERGE (duplicate)-[:SAME_AS {linkwalk: $kb, update: $update}]->(kept)
RETURN count(*)
