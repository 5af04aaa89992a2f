// A label or a property that is null stands for any. A node may have lost its label, and records are deleted first.
// With $written, only those that have some other property are listed.
MATCH (text) WHERE none(label IN labels(text) WHERE label STARTS WITH 'Linkwalk')
MATCH (text)-[mention]->()
WHERE mention.linkwalk = $kb AND mention.property = coalesce($property, mention.property)
  AND ($written IS NULL OR any(name IN keys(mention) WHERE NOT name IN $written))
OPTIONAL MATCH (record:LinkwalkAnnotated {kb: $kb, property: mention.property, node: elementId(text)})
WITH text, mention, record WHERE $label IS NULL OR $label IN labels(text) OR coalesce(record.label, $label) = $label
RETURN elementId(mention)
