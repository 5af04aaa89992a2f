// The queries in this folder read the user's own graph.
CALL db.labels() YIELD label WHERE NOT label STARTS WITH 'Linkwalk'
RETURN label ORDER BY label
