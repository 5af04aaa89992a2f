// The fields of `EntityColumns`.
UNWIND $ids AS id
MATCH (entity) WHERE id(entity) = id AND entity:LinkwalkPages AND entity:LinkwalkEntity
RETURN collect([
  id, entity.key, entity.uri, entity.label, entity.pagerank, entity.popularity, entity.meaning, entity.types,
  entity.abstract, entity.same_as, entity.attributes, COUNT { (entity)<-[:REDIRECTS_TO]-() },
  [(entity)-[:LINKS_TO]-(other:LinkwalkEntity) | other.key],
  // A few links say where a town lies or what a term is a kind of.
  COLLECT { MATCH (entity)-[:LINKS_TO]->(other:LinkwalkEntity) RETURN other.key AS key ORDER BY key LIMIT 8 },
  entity.embedding
])
