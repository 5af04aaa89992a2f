// A page goes with the aliases and redirects that lead to it. Returns how much went.
MATCH (page) WHERE id(page) = $id
CALL (page) {
  MATCH (anchor)-[used:ANCHOR_OF]->(page)
  SET anchor.count = anchor.count - used.count
}
MATCH (gone)-[:REDIRECTS_TO*0..4]->(page)
WITH DISTINCT gone
WITH gone, gone:LinkwalkEntity AS entity, gone:LinkwalkRedirect AS redirect, gone:LinkwalkDisambiguation AS listing,
     gone.abstract IS NOT NULL AS abstract, COUNT { (gone)-[:LINKS_TO]-() } AS links
DETACH DELETE gone
RETURN {entities: sum(toInteger(entity)), redirects: sum(toInteger(redirect)), disambiguations: sum(toInteger(listing)),
        abstracts: sum(toInteger(abstract AND entity)), links: sum(links)}
