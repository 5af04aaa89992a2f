MATCH (node) WHERE none(label IN labels(node) WHERE label STARTS WITH 'Linkwalk')
  AND (size($labels) = 0 OR any(label IN labels(node) WHERE label IN $labels))
RETURN elementId(node), labels(node), [name IN $wanted | node[name]]
