"""Git. No other package runs it or imports GitPython."""
