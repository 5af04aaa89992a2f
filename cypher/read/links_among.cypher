// Both ends are bound before the link is sought, so that a hub's other links are never read.
UNWIND $ids AS id
MATCH (entity) WHERE id(entity) = id
WITH collect(entity) AS entities
UNWIND entities AS source
UNWIND entities AS target
WITH source, target WHERE id(source) < id(target) AND EXISTS { (source)-[:LINKS_TO]-(target) }
RETURN collect([id(source), id(target)])
