// Why does a name have these candidates? Change the name. With several knowledge bases, set kb too.
WITH 'Paris' AS typed, '' AS kb
MATCH (pointer:LinkwalkKnowledgeBase) WHERE kb IN ['', pointer.name]
WITH typed, pointer ORDER BY pointer.name <> 'default', pointer.name LIMIT 1
// Spell it as stored names are: in lower case, with no accents or punctuation.
WITH pointer, reduce(name = '_', c IN split(toLower(normalize(replace(typed, '&', ' and '), NFKD)), '') |
  name + CASE WHEN c =~ '[\\p{L}\\p{N}]' THEN c WHEN c =~ '[\\p{M}\'’.]' OR name ENDS WITH '_' THEN '' ELSE '_' END) AS spelled
WITH pointer, left(spelled + CASE WHEN spelled ENDS WITH '_' THEN '' ELSE '_' END, 400) AS name
WITH pointer, name, reduce(query = 'grams:_', i IN range(0, size(name) - 3) | query + ' grams:' + substring(name, i, 3)) AS query
CALL db.index.fulltext.queryNodes('LinkwalkPages_' + pointer.generation + '_text', query, {limit: 100}) YIELD node, score
WITH node, score, '_' + replace(node.name, ' ', '_') + '_' = name AS exact
ORDER BY exact DESC, score DESC LIMIT 12
MATCH path = (node)-[:REDIRECTS_TO|DISAMBIGUATES*0..4]->(entity:LinkwalkEntity)
RETURN path ORDER BY exact DESC, score DESC, entity.pagerank DESC LIMIT 40
