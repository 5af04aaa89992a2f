UNWIND $rows AS row
MATCH (page) WHERE id(page) = row.target AND page.label <> row.label
  AND NOT EXISTS { (known)-[:REDIRECTS_TO]->(page) WHERE known.label = row.label }
CREATE (:LinkwalkPages:LinkwalkRedirect {label: row.label, name: row.name, grams: row.grams, related: row.related})
  -[:REDIRECTS_TO]->(page)
RETURN count(*)
