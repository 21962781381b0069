"""From a person's words to values, each with a source, or to one question. Every domain shares these."""
