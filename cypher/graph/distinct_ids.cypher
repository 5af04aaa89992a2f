MATCH (node) WHERE none(label IN labels(node) WHERE label STARTS WITH 'Linkwalk')
  AND (size($labels) = 0 OR any(label IN labels(node) WHERE label IN $labels))
  AND any(name IN $names WHERE node[name] IS NOT NULL)
RETURN count(*), count(DISTINCT toStringOrNull(node[$id]))
