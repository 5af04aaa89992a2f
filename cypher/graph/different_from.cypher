MATCH (source)-[:DIFFERENT_FROM]->(target)
RETURN elementId(source), collect(elementId(target))
