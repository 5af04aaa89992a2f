"""`Linker`, and the pipeline that it runs."""
