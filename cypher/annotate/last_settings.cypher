// A record of format 1 has neither setting.
MATCH (record:LinkwalkAnnotated) WHERE record.kb = $kb AND record.property = $property AND record.label = $label
RETURN coalesce(record.same, ''), coalesce(record.relationship, 'MENTIONS') LIMIT 1
