// Between named nodes alone, since only their ids are known to be unique.
MATCH (source) WHERE none(label IN labels(source) WHERE label STARTS WITH 'Linkwalk')
  AND (size($labels) = 0 OR any(label IN labels(source) WHERE label IN $labels))
  AND any(name IN $names WHERE source[name] IS NOT NULL)
MATCH (source)-->(target) WHERE none(label IN labels(target) WHERE label STARTS WITH 'Linkwalk')
  AND (size($labels) = 0 OR any(label IN labels(target) WHERE label IN $labels))
  AND any(name IN $names WHERE target[name] IS NOT NULL)
WITH CASE WHEN $id IS NULL THEN elementId(source) ELSE toStringOrNull(source[coalesce($id, '')]) END AS from,
     CASE WHEN $id IS NULL THEN elementId(target) ELSE toStringOrNull(target[coalesce($id, '')]) END AS to
WHERE from IS NOT NULL AND to IS NOT NULL
RETURN from, to
