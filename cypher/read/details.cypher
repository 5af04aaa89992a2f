UNWIND $ids AS id
MATCH (entity:LinkwalkEntity) WHERE id(entity) = id
RETURN collect([id, entity.uri, entity.embedding, entity.types, entity.abstract, COUNT { (entity)<-[:REDIRECTS_TO]-() }])
