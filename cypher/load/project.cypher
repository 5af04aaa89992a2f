// Entities alone have links. A projection takes one label, so a generation's entities have one of their own.
CALL gds.graph.project('LinkwalkPages', 'LinkwalkPages_entities', {LINKS_TO: {orientation: 'UNDIRECTED'}},
                       {readConcurrency: $threads})
YIELD nodeCount
RETURN nodeCount
