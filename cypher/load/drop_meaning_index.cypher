DROP INDEX LinkwalkPages_meaning IF EXISTS
