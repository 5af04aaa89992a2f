// A text with the entities that `linkwalk annotate` found in it, and what joins those. Change the words to look for.
WITH '' AS words
MATCH (text)-[mention:MENTIONS|LINKWALK_MENTIONS]->()
WHERE mention.linkwalk IS NOT NULL AND toLower(text[mention.property]) CONTAINS toLower(words)
WITH text LIMIT 1
MATCH (text)-[mention:MENTIONS|LINKWALK_MENTIONS]->(entity) WHERE mention.linkwalk IS NOT NULL
WITH text, entity, head(collect(mention)) AS mention
WITH text, collect(entity) AS entities, collect(mention) AS mentions
UNWIND entities AS entity
OPTIONAL MATCH (entity)-[link]->(other) WHERE other IN entities AND link.linkwalk IS NULL
RETURN text, entities, mentions, collect(link) AS links
