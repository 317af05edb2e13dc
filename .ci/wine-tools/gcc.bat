@python "%~dp0gcc.py" %*
