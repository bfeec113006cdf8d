# Read by a plain `dagster dev -w workspace.yaml`, whose run history is temporary.
# `deception ui` keeps the history in the data folder.
telemetry:
  enabled: false
nux:
  enabled: false
python_logs:
  python_log_level: INFO
concurrency:
  runs:
    max_concurrent_runs: 2
