UNWIND $ids AS id
MATCH (entity:LinkwalkEntity) WHERE id(entity) = id AND any(type IN entity.types WHERE toLower(type) = $type)
RETURN collect(id)
