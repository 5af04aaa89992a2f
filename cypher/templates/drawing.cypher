// From the pages that matched to their entities, and the links among those. linkwalk fills in the lists.
WITH $pages AS pages, $entities AS entities
MATCH (page:LinkwalkPages) WHERE id(page) IN pages
MATCH path = (page)-[:REDIRECTS_TO|DISAMBIGUATES*0..4]->(entity) WHERE id(entity) IN entities
RETURN path, [link = (entity)-[:LINKS_TO]->(other) WHERE id(other) IN entities | link] AS links
