"""Run the command line as ``python -m textkin``."""

from textkin.cli import main

if __name__ == "__main__":
    main()
