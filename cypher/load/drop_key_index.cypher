DROP INDEX LinkwalkPages_key IF EXISTS
