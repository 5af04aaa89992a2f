MATCH (record:LinkwalkAnnotated) WHERE record.kb = $kb
RETURN coalesce(max(record.format), 0)
