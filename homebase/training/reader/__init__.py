"""Making the reader's checkpoint: its text, its training and its export."""
