// For each entity with no embedding, its neighbours as [id, pagerank, degree, embedding].
UNWIND $ids AS id
MATCH (entity) WHERE id(entity) = id AND entity.embedding IS NULL
RETURN id, COLLECT {
  MATCH (entity)-[:LINKS_TO]-(other:LinkwalkEntity)
  RETURN [id(other), other.pagerank, COUNT { (other)-[:LINKS_TO]-() }, other.embedding]
}
