"""Deception: judge baseball pitchers from Statcast data."""

from deception_assets import loading

loading.pin_source()
