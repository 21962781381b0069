"""Language models: fetching them, and running them here or on another machine."""
