"""Files in general: changing them safely, reading them as people saved them, and seeing them change."""
