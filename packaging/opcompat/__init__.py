"""opcompat is a command-line program. This package only lets `python -m opcompat` run it."""
