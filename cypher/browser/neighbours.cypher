// An entity's other names and its best-known neighbours. Change the label, spelled as linkwalk prints it.
WITH 'Led Zeppelin' AS label, '' AS kb
MATCH (pointer:LinkwalkKnowledgeBase) WHERE kb IN ['', pointer.name]
WITH label, pointer ORDER BY pointer.name <> 'default', pointer.name LIMIT 1
MATCH (entity:LinkwalkEntity {label: label}) WHERE 'LinkwalkPages_' + pointer.generation IN labels(entity)
CALL (entity) {
  MATCH path = (entity)-[:LINKS_TO]-(other) RETURN path ORDER BY other.pagerank DESC LIMIT 25
  UNION
  MATCH path = (entity)<-[:REDIRECTS_TO|DISAMBIGUATES]-(other) RETURN path ORDER BY other.label LIMIT 15
}
RETURN path
