"""`python -m clinagent`: the same as the `clinagent` command."""

from clinagent.cli import main

if __name__ == "__main__":
    main()
