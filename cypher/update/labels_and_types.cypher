UNWIND $ids AS id
MATCH (entity) WHERE id(entity) = id
RETURN collect([entity.label, coalesce(entity.types, [])])
