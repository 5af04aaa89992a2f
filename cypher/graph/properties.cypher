// How many of the nodes have each property.
MATCH (node) WHERE none(label IN labels(node) WHERE label STARTS WITH 'Linkwalk')
  AND (size($labels) = 0 OR any(label IN labels(node) WHERE label IN $labels))
UNWIND keys(node) AS name
RETURN name, count(*)
