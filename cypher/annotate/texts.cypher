// Each node's text, its record, and the mentions that linkwalk wrote for it. Nothing else has the property `linkwalk`.
// A record that was made under a label which the node has lost gives the stamp $unsettled, so that it is made again.
UNWIND $nodes AS node
OPTIONAL MATCH (text) WHERE elementId(text) = node
OPTIONAL MATCH (record:LinkwalkAnnotated {kb: $kb, property: $property, node: node})
OPTIONAL MATCH (text)-[mention {linkwalk: $kb, property: $property}]->(entity)
RETURN node, CASE WHEN $label IN labels(text) THEN text[$property] END,
       CASE WHEN record.label IN labels(text) THEN record.stamp WHEN record IS NOT NULL THEN $unsettled END, record.mentions,
       text[$same],
       collect(CASE WHEN mention IS NOT NULL THEN [
         mention.start, mention.end, mention.text, mention.confidence,
         CASE WHEN entity:LinkwalkResource THEN entity.uri ELSE elementId(entity) END, entity:LinkwalkResource,
         elementId(mention), any(name IN keys(mention) WHERE NOT name IN $written)
       ] END)
