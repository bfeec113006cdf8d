"""Assets, checks, jobs, schedules and sensors: the only package that imports Dagster."""
