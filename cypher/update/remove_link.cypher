MATCH (source) WHERE id(source) = $id
MATCH (target) WHERE id(target) = $target
MATCH (source)-[link:LINKS_TO]-(target)
DELETE link
RETURN {links: count(*)}
