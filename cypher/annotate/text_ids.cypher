// The nodes with the label, and those that had it when they were last linked. A tenant's texts can be kept together.
CALL {
  MATCH (text:LABEL)
  RETURN elementId(text) AS node, text[$same] AS tenant
  UNION ALL
  MATCH (record:LinkwalkAnnotated) WHERE record.kb = $kb AND record.property = $property AND record.label = $label
  OPTIONAL MATCH (text) WHERE elementId(text) = record.node
  WITH record, text WHERE text IS NULL OR NOT $label IN labels(text)
  RETURN record.node AS node, null AS tenant
}
RETURN node SORTED
