engines:
  - {command: "{python} bot.py"}
