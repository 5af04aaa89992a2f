// Relationships go first, each with its source: a hub's incoming ones would not fit one transaction.
// Matching them outside the subquery would make Neo4j hold them all before it deletes any.
MATCH (page:LinkwalkPages)
CALL (page) { MATCH (page)-[link]->() DELETE link } IN TRANSACTIONS OF 2000 ROWS
