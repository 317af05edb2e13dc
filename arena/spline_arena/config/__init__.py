"""From a YAML file to a Tournament and its openings."""
