"""The typed settings, and how flags, the environment and the YAML file become them."""
