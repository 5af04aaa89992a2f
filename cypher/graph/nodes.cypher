MATCH (node) WHERE none(label IN labels(node) WHERE label STARTS WITH 'Linkwalk')
  AND (size($labels) = 0 OR any(label IN labels(node) WHERE label IN $labels))
RETURN CASE WHEN $id IS NULL THEN elementId(node) ELSE toStringOrNull(node[coalesce($id, '')]) END,
       elementId(node), labels(node), properties(node)
