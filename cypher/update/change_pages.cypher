// A null leaves the property as it is. Returns the number of entities that had no abstract before.
UNWIND $rows AS row
MATCH (page) WHERE id(page) = row.id
WITH page, row, page:LinkwalkEntity AND page.abstract IS NULL AND row.abstract IS NOT NULL AS described
SET page.label = coalesce(row.label, page.label), page.name = coalesce(row.name, page.name),
    page.grams = coalesce(row.grams, page.grams), page.types = coalesce(row.types, page.types),
    page.abstract = coalesce(row.abstract, page.abstract), page.popularity = coalesce(row.popularity, page.popularity),
    page.same_as = coalesce(row.same_as, page.same_as), page.attributes = coalesce(row.attributes, page.attributes)
RETURN sum(toInteger(described))
