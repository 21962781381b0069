"""What a verdict depends on, gathered from the home. Nothing here changes it."""
