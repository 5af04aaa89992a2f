// The pages whose names are closest in meaning to each vector.
UNWIND $vectors AS vector
CALL (vector) {
  CALL db.index.vector.queryNodes('LinkwalkPages_meaning', $limit, vector) YIELD node
  RETURN collect(id(node)) AS hits
}
RETURN collect(hits)
