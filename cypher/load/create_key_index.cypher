CREATE INDEX LinkwalkPages_key FOR (page:LinkwalkPages) ON (page.key)
