"""Records, errors and safe writes, which every other layer uses."""
