DROP INDEX LinkwalkPages_name IF EXISTS
