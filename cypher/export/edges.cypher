// The relationships that leave some nodes for another of their generation.
UNWIND $ids AS id
MATCH (source)-[edge]->(target) WHERE id(source) = id AND target:LinkwalkPages AND type(edge) IN $types
RETURN type(edge), collect(id), collect(id(target)), collect(coalesce(edge.count, 0))
