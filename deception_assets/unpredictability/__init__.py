"""Deception+ and Surprise+: how hard a pitcher is to guess."""
