"""One file format a module: text in, records with spans out."""
