// The nodes that are one thing. Two tenants' nodes never are.
MATCH (source)-[:SAME_AS]->(target)
WHERE source[$tenant] = target[$tenant] OR coalesce(source[$tenant], target[$tenant]) IS NULL
RETURN elementId(source), elementId(target)
