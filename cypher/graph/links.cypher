// What `linkwalk annotate` wrote is no evidence for the next import.
MATCH (source) WHERE none(label IN labels(source) WHERE label STARTS WITH 'Linkwalk')
  AND (size($labels) = 0 OR any(label IN labels(source) WHERE label IN $labels))
  AND any(name IN $names WHERE source[name] IS NOT NULL)
MATCH (source)-[link]->(target) WHERE link.linkwalk IS NULL AND NOT link:SAME_AS|DIFFERENT_FROM
RETURN elementId(source), elementId(target)
