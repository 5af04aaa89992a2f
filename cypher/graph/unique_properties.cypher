// Each label with a property that a constraint keeps unique. Neo4j's versions spell the types differently.
SHOW CONSTRAINTS YIELD type, entityType, labelsOrTypes, properties
WHERE entityType = 'NODE' AND size(properties) = 1 AND (type ENDS WITH 'UNIQUENESS' OR type ENDS WITH 'KEY')
RETURN labelsOrTypes[0] AS label, properties[0] AS property ORDER BY label, property
