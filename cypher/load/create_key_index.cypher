CREATE INDEX LinkwalkPages_key IF NOT EXISTS FOR (page:LinkwalkPages) ON (page.key)
