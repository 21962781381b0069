"""The house rules as a home keeps them: written, signed and in force."""
