// The nodes with the label, and those that had it when they were last linked.
MATCH (text:LABEL)
RETURN elementId(text) AS node
UNION ALL
MATCH (record:LinkwalkAnnotated) WHERE record.kb = $kb AND record.property = $property AND record.label = $label
OPTIONAL MATCH (text) WHERE elementId(text) = record.node
WITH record, text WHERE text IS NULL OR NOT $label IN labels(text)
RETURN record.node AS node
