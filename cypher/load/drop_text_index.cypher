DROP INDEX LinkwalkPages_text IF EXISTS
