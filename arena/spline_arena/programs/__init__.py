"""Which files an engine is. Every command takes one path: source -> snapshot -> build -> program.

- `sources.py`: a *source* is what an ENGINE names. `archives.py` unpacks one, and `revisions.py` checks one out.
- `snapshot.py`: a *snapshot* is the engine's files, and what was left out of them. `copies.py` copies it for a league.
- `build.py`: a *build* runs in the working folder, or else in a fresh copy of the snapshot.
- A *program* is what then plays. `model.engine_record.Program` records its digests.

This is the only package that runs git or opens an archive.
"""
