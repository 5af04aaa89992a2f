"""The commands `linkwalk` and `loader`."""
