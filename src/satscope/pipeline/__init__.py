"""Settings, instance lists, shards and the workers behind the workflow."""
