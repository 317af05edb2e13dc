"""Which files an engine is: sources, snapshots and builds. The only code that runs git or opens an archive."""
