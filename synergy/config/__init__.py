"""Where the seats come from: a YAML file, or the engines found on this machine."""
