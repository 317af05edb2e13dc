"""Where games are played: in processes on this machine, or on a Dask cluster."""
