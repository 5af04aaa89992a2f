// Every entity, with the names that redirect to it.
MATCH (entity:LinkwalkPages) WHERE entity:LinkwalkEntity
RETURN entity.uri, entity.label, COLLECT { MATCH (alias)-[:REDIRECTS_TO*1..4]->(entity) RETURN alias.label },
       entity.types, entity.attributes
