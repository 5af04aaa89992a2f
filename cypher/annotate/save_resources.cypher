UNWIND $entities AS entity
MERGE (resource:LinkwalkResource {kb: $kb, uri: entity.uri})
SET resource.name = entity.name, resource.types = entity.types
RETURN entity.uri, elementId(resource)
