"""The numbers behind the kernel's guesses. The scripts in benchmarks/tuning/ write these modules."""
