// How many of the nodes have each property, and whether any value is a date, a whole number or a short text.
// Embeddings, which are lists of fractions, are none of those.
MATCH (node) WHERE none(label IN labels(node) WHERE label STARTS WITH 'Linkwalk')
  AND (size($labels) = 0 OR any(label IN labels(node) WHERE label IN $labels))
UNWIND keys(node) AS name
WITH name, node[name] AS value
RETURN name, count(*), max(CASE
  WHEN value IS :: STRING THEN size(value) <= $most
  ELSE value IS :: INTEGER | DATE | LIST<STRING>
END)
