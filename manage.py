#!/usr/bin/env python
"""Django's own commands, run on the data in $VERSO_HOME."""

from django.core.management import execute_from_command_line

from translator_site.home import prepare_home

if __name__ == "__main__":
    prepare_home()
    execute_from_command_line()
