"""Everything that Homebase can do, in one folder for each domain."""
