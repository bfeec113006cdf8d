load_from:
  - python_module: deception_assets.definitions
