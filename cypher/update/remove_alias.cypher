MATCH (page) WHERE id(page) = $id
MATCH (alias)-[:REDIRECTS_TO]->(page) WHERE alias.name = $name
DETACH DELETE alias
RETURN {redirects: count(*)}
