// The best hits of each Lucene query. A Cypher LIMIT would score every hit first.
UNWIND $queries AS query
CALL (query) {
  CALL db.index.fulltext.queryNodes('LinkwalkPages_text', query, {limit: $limit}) YIELD node
  RETURN collect(id(node)) AS hits
}
RETURN collect(hits)
