"""Finding files without walking `files/`. It is all a cache, checked against the disk at each use."""
