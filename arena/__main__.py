"""`python -m arena`, for where the `arena` script is not on the PATH."""

from arena.cli.main import main

if __name__ == "__main__":
    main()
