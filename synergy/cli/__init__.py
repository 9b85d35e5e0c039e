"""The command line: each command parses its flags, calls a library and shows the result."""
