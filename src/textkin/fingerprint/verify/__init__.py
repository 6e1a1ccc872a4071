"""Is this really them? One person's known messages against messages in question."""
