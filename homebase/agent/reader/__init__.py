"""The reader: one small trained encoder that labels every word of a request."""
