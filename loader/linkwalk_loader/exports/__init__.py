"""One knowledge base in one file, which another machine imports."""
