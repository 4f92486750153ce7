from django.db import connection


def scrub_deleted_rows() -> None:
    """SQLite overwrites what is deleted, but its write-ahead log keeps copies until it is emptied."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
