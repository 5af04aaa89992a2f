// Makes an entity a redirect to another, which takes over its links, anchor texts and details.
// Its aliases lead on through it.
// Returns how many links fell away as repeats, whether a description did, and the nodes that were touched.
MATCH (old) WHERE id(old) = $old
MATCH (kept) WHERE id(kept) = $kept
CALL (old, kept) {
  MATCH (old)-[link:LINKS_TO]-(other:LinkwalkEntity)
  WITH link, other, startNode(link) = old AS is_out, other <> kept AND NOT EXISTS { (kept)-[:LINKS_TO]-(other) } AS is_new
  FOREACH (_ IN CASE WHEN is_new AND is_out THEN [1] END | CREATE (kept)-[:LINKS_TO]->(other))
  FOREACH (_ IN CASE WHEN is_new AND NOT is_out THEN [1] END | CREATE (other)-[:LINKS_TO]->(kept))
  DELETE link
  RETURN sum(toInteger(NOT is_new)) AS repeats, collect(id(other)) AS neighbours
}
CALL (old, kept) {
  MATCH (anchor)-[used:ANCHOR_OF]->(old)
  MERGE (anchor)-[now:ANCHOR_OF]->(kept)
  SET now.count = coalesce(now.count, 0) + used.count
  DELETE used
}
WITH old, kept, repeats, neighbours, old.abstract IS NOT NULL AND kept.abstract IS NOT NULL AS has_two
SET kept.pagerank = kept.pagerank + old.pagerank - $unlinked, kept.embedding = coalesce(kept.embedding, old.embedding),
    kept.abstract = coalesce(kept.abstract, old.abstract),
    kept.types = coalesce(kept.types + [name IN old.types WHERE NOT name IN kept.types], kept.types, old.types),
    kept.same_as = coalesce(kept.same_as + [uri IN old.same_as WHERE NOT uri IN kept.same_as], kept.same_as, old.same_as),
    kept.attributes = coalesce(
      kept.attributes + [cell IN old.attributes WHERE NOT cell IN kept.attributes], kept.attributes, old.attributes
    ),
    kept.popularity = CASE WHEN kept.popularity IS NULL OR old.popularity > kept.popularity THEN old.popularity
                           ELSE kept.popularity END
REMOVE old:LinkwalkEntity:LinkwalkPages_entities
SET old:LinkwalkRedirect, old = old {.uri, .label, .key, .name, .grams}
CREATE (old)-[:REDIRECTS_TO]->(kept)
RETURN repeats, toInteger(has_two), neighbours
