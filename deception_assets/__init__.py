"""Deception: judge baseball pitchers from Statcast data."""
