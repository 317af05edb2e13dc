"""Which files an engine is. Every command takes one path: source -> snapshot -> copy -> build -> program.

- `sources.py`: a *source* is what an ENGINE names. `archives.py` unpacks one and `revisions.py` checks one out, into
  a folder that `kept.py` keeps.
- `snapshot.py`: a *snapshot* is the engine's files. `projects.py` has what Cargo and Python add to that.
- `copies.py` copies a snapshot for a run or a league, and `sharing.py` stores equal files once.
- `build.py` builds it. A *program* is what then plays, and `model.engine_record.Program` records its digests.

This is the only package that runs git or opens an archive.
"""
