// Relationships go first and in batches: a hub's would not fit one transaction.
MATCH (:LinkwalkPages)-[link]->()
CALL (link) { DELETE link } IN TRANSACTIONS OF 50000 ROWS
