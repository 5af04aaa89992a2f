MATCH (record:LinkwalkAnnotated)
WHERE record.kb = $kb AND record.property = coalesce($property, record.property)
  AND record.label = coalesce($label, record.label)
RETURN elementId(record)
