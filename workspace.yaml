load_from:
  - python_module:
      module_name: deception_assets.definitions
      location_name: deception
