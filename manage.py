#!/usr/bin/env python
from destiny_site.cli import run_management_command

if __name__ == "__main__":
    run_management_command()
