// A label or a property that is null stands for any.
MATCH (text)-[mention:MENTIONS]->()
WHERE mention.linkwalk = $kb AND mention.property = coalesce($property, mention.property)
  AND ($label IS NULL OR $label IN labels(text))
RETURN elementId(mention)
