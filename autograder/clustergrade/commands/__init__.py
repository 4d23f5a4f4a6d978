"""One module for each command: it gathers its inputs, calls the layers below and reports."""
