// The aliases and redirects of a page that have a name, as [id, label].
MATCH (page) WHERE id(page) = $id
MATCH (alias)-[:REDIRECTS_TO]->(page) WHERE alias.name = $name
RETURN id(alias), alias.label ORDER BY alias.label
