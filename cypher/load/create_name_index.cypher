CREATE INDEX LinkwalkPages_name IF NOT EXISTS FOR (page:LinkwalkPages) ON (page.name)
