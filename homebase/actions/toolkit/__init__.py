"""What the tools and checks of every domain are built from."""
