// The pages with a name, and the entities behind them. Change the name. With several knowledge bases, set kb too.
// `linkwalk candidates NAME --browser` draws the looser candidates as well.
WITH 'Paris' AS typed, '' AS kb
MATCH (pointer:LinkwalkKnowledgeBase) WHERE kb IN ['', pointer.name]
WITH typed, pointer ORDER BY pointer.name <> 'default', pointer.name LIMIT 1
// Spell it as stored names are: in lower case, with no accents or punctuation, unless it is nothing else.
WITH typed, pointer, trim(reduce(name = '', c IN split(toLower(normalize(replace(typed, '&', ' and '), NFKD)), '') |
  name + CASE WHEN c =~ '[\\p{L}\\p{N}+#]' THEN c WHEN c =~ '[\\p{M}\'’.]' OR name ENDS WITH ' ' THEN '' ELSE ' ' END)) AS spelled
WITH pointer, CASE spelled WHEN '' THEN trim(typed) ELSE normalize(spelled) END AS name
WITH pointer, name, 'name:"' + replace(replace(name, '\\', '\\\\'), '"', '\\"') + '"' AS query
CALL db.index.fulltext.queryNodes('LinkwalkPages_' + pointer.generation + '_text', query) YIELD node
WHERE node.name = name
MATCH path = (node)-[:REDIRECTS_TO|DISAMBIGUATES*0..4]->(entity:LinkwalkEntity)
RETURN path ORDER BY entity.pagerank DESC LIMIT 40
