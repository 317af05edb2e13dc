engines:
  - {command: "{python} made.py", build: cp bot.py made.py}
