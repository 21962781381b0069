"""Speaking to the outside: mail, calendar servers, feeds and the files that other programs export."""
