"""Finding the events and deadlines in text that someone else wrote. It is plain code, and obeys nothing.

`layout` cuts the text into entries, `mentions` spots their days and times, `titles` says what each is about,
and `finding` puts those together.
"""
