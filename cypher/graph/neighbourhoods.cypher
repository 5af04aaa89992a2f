// Each entity's node with those that SAME_AS joins to it, their neighbours, and the texts that mention them.
// Neo4j reuses ids, so a node must still have its entity's name. Nothing of another tenant is returned.
UNWIND range(0, size($entities) - 1) AS place
UNWIND $entities[place].elements AS element
MATCH (own) WHERE elementId(own) = element
  AND any(name IN $names WHERE any(text IN [] + own[name] WHERE trim(toStringOrNull(text)) = $entities[place].name))
MATCH (own)-[:SAME_AS*0..4]-(same) WHERE coalesce(same[$tenant], '') = coalesce(own[$tenant], '')
WITH place, coalesce(own[$tenant], '') AS tenant, collect(DISTINCT same) AS nodes
WITH collect({place: place, tenant: tenant, nodes: nodes}) AS found
UNWIND found AS entity
WITH entity.place AS place, entity.tenant AS tenant, entity.nodes AS nodes,
     reduce(others = [], other IN found | others + CASE WHEN other <> entity THEN other.nodes ELSE [] END) AS others
CALL {
  WITH tenant, nodes, others
  UNWIND nodes AS node
  MATCH (node)-[link]-(other)
  WHERE link.linkwalk IS NULL AND NOT link:SAME_AS|DIFFERENT_FROM AND NOT other IN nodes
    AND coalesce(other[$tenant], '') = tenant AND NOT $text_label IN labels(other)
    AND (size($labels) = 0 OR any(label IN labels(other) WHERE label IN $labels))
    AND any(name IN $names WHERE other[name] IS NOT NULL)
  // The question's other entities come first, and then the best connected.
  WITH node, link, other ORDER BY other IN others DESC, COUNT { (other)--() } DESC, elementId(link) LIMIT $neighbours
  RETURN collect([
    type(link), startNode(link) = node, coalesce(toStringOrNull(link.description), toStringOrNull(link.fact), ''),
    elementId(other), labels(other), [name IN $wanted | other[name]]
  ]) AS neighbours
}
CALL {
  WITH tenant, nodes, others
  UNWIND nodes AS node
  MATCH (node)-[link]-(text) WHERE coalesce(text[$tenant], '') = tenant
  WITH text, CASE WHEN link.linkwalk IS NOT NULL THEN text[coalesce(link.property, '')]
                  ELSE head([pair IN $text_properties WHERE pair[0] IN labels(text) | text[pair[1]]]) END AS content,
       others, count(*) AS mentions
  WHERE content IS :: STRING NOT NULL
  WITH content, mentions, COUNT { (text)--(other) WHERE other IN others } > 0 AS has_others, elementId(text) AS id
  ORDER BY has_others DESC, mentions DESC, id LIMIT $texts
  RETURN collect(content) AS texts
}
RETURN place, [node IN nodes | elementId(node)], neighbours, texts
