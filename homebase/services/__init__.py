"""What a home does besides judging and running steps. `Home` opens each service when it is first used."""

# Keys in the database by which `upkeep` sees that a service has work to do, without importing it.
TOLD_OF_OPEN_NAMES = "told_of_open_names"
UNLOGGED_SYNC = "calendar_sync_unlogged"
SHORT_MONTHS_OWED = "short_months_notice_owed"  # set by a migration
