// Section 4.1: the entities behind pages, as [page, entity, label, name, pagerank].
// The depth is bounded because real redirects have cycles and disambiguation pages chain.
UNWIND $ids AS id
MATCH (page) WHERE id(page) = id
MATCH (page)-[:REDIRECTS_TO|DISAMBIGUATES*0..4]->(entity:LinkwalkEntity)
WITH DISTINCT id, entity
RETURN collect([id, id(entity), entity.label, entity.name, entity.pagerank])
