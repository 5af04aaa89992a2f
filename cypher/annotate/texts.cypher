// Each node's text, its record, and the mentions that linkwalk wrote for it. Nothing else has the property `linkwalk`.
UNWIND $nodes AS node
OPTIONAL MATCH (text) WHERE elementId(text) = node
OPTIONAL MATCH (record:LinkwalkAnnotated {kb: $kb, property: $property, node: node})
OPTIONAL MATCH (text)-[mention:MENTIONS {linkwalk: $kb, property: $property}]->(entity)
RETURN node, CASE WHEN $label IN labels(text) THEN text[$property] END, record.stamp, record.mentions,
       collect(CASE WHEN mention IS NOT NULL THEN [
         mention.start, mention.end, mention.text, mention.confidence,
         CASE WHEN entity:LinkwalkResource THEN entity.uri ELSE elementId(entity) END, entity:LinkwalkResource
       ] END)
