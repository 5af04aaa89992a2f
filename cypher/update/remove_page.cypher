// A page goes with the aliases and redirects that lead to it. Returns how much went, and its label.
// A hub's links would not fit one transaction, so here the pages only lose all that they are found by.
MATCH (page) WHERE id(page) = $id
CALL (page) {
  MATCH (anchor)-[used:ANCHOR_OF]->(page) WHERE NOT page:LinkwalkRemoved
  SET anchor.count = anchor.count - used.count
}
MATCH (gone)-[:REDIRECTS_TO*0..4]->(page) WHERE NOT gone:LinkwalkRemoved
WITH DISTINCT gone, page.label AS label
WITH gone, label, gone:LinkwalkEntity AS entity, gone:LinkwalkRedirect AS redirect, gone:LinkwalkDisambiguation AS listing,
     gone.abstract IS NOT NULL AS abstract, COUNT { (gone)-[:LINKS_TO]-(:LinkwalkEntity) } AS links
REMOVE gone:LinkwalkEntity:LinkwalkRedirect:LinkwalkDisambiguation
SET gone:LinkwalkRemoved, gone = {}
RETURN {entities: sum(toInteger(entity)), redirects: sum(toInteger(redirect)), disambiguations: sum(toInteger(listing)),
        abstracts: sum(toInteger(abstract AND entity)), links: sum(links)}, min(label)
