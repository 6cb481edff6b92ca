"""`maltu serve`: Maltu as a bot of its own, which loses no message."""
