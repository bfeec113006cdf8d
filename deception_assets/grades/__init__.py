"""Pitch grades in runs and in whiffs. `models.GradeModel` is the way in."""
