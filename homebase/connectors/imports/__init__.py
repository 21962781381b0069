"""Reading the address books and spreadsheets that other programs export. Nothing here changes the home."""
