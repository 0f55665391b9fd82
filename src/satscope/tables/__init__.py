"""What a run keeps on disk: Parquet tables and the result store."""
