UNWIND $rows AS row
CREATE (page:LinkwalkPages:LinkwalkRedirect {
  uri: row[0], label: row[1], key: row[2], name: row[3], grams: row[4], related: row[7]
})
RETURN collect(id(page))
