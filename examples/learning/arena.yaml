limit: {depth: 1}
engines:
  - name: net
    command: "{python} player.py"
    env: {OPENBLAS_NUM_THREADS: "1"}
