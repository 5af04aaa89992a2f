CREATE INDEX LinkwalkPages_name FOR (page:LinkwalkPages) ON (page.name)
