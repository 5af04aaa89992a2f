// The pages with a name, and the entities behind them. Change the name. With several knowledge bases, set kb too.
// `linkwalk candidates NAME --browser` draws the looser candidates as well.
WITH 'Paris' AS typed, '' AS kb
MATCH (pointer:LinkwalkKnowledgeBase) WHERE kb IN ['', pointer.name]
WITH typed, pointer ORDER BY pointer.name <> 'default', pointer.name LIMIT 1
// Spell it as stored names are: in lower case, with no accents or punctuation unless it is nothing else, initials joined.
WITH typed, pointer, {`&`: ' and ', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ð: 'd', þ: 'th', ı: 'i', ß: 'ss', ς: 'σ'} AS others
WITH typed, pointer, reduce(name = '', c IN split(toLower(normalize(replace(typed, '™', ''), NFKD)), '') | name + coalesce(others[c],
  CASE WHEN c =~ '[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\'’‘ʻʼ®]' THEN '' WHEN c =~ '[\\p{L}\\p{M}\\p{N}+#]' THEN c ELSE ' ' END)) AS spaced
WITH typed, pointer, [word IN split(spaced, ' ') WHERE word <> ''] AS words
WITH typed, pointer, reduce(name = '', n IN range(0, size(words) - 1) |
  name + CASE WHEN n = 0 OR (words[n - 1] + words[n]) =~ '[a-z]{2}' THEN '' ELSE ' ' END + words[n]) AS spelled
WITH pointer, CASE spelled WHEN '' THEN trim(typed) ELSE normalize(spelled) END AS name
WITH pointer, name, 'name:"' + replace(replace(name, '\\', '\\\\'), '"', '\\"') + '"' AS query
CALL db.index.fulltext.queryNodes('LinkwalkPages_' + pointer.generation + '_text', query) YIELD node
WHERE node.name = name
MATCH path = (node)-[:REDIRECTS_TO|DISAMBIGUATES*0..4]->(entity:LinkwalkEntity)
RETURN path ORDER BY entity.pagerank DESC LIMIT 40
