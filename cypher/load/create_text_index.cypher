// Names are normalised before they are stored, so the analyzer only has to split at spaces.
CREATE FULLTEXT INDEX LinkwalkPages_text IF NOT EXISTS FOR (page:LinkwalkPages) ON EACH [page.grams, page.name]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}
