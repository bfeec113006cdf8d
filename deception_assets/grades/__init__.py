"""Stuff+, Location+, Pitching+ and run_value_plus."""
