// This comes first. It locks the records, so that two runs at once take turns with each text.
UNWIND $texts AS text
MERGE (record:LinkwalkAnnotated {kb: $kb, property: $property, node: text.node})
SET record.label = $label, record.format = $format, record.stamp = text.stamp, record.mentions = text.mentions,
    record.same = $same, record.relationship = $relationship
WITH record WHERE record.stamp IS NULL
DELETE record
